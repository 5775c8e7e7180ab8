-- What did each model get in each of two arms, on the tasks that all models did in both?
-- One row per (scorer, metric, arm, baseline, max_value, model, task_key).
-- A model that only one of the arms ran has no row.
create or replace view model_tasks as
with summed as (
    select
        scorer, metric, arm, baseline, max_value, model, task_key,
        avg(y) filter (where is_arm) as arm_mean,
        avg(y) filter (where not is_arm) as baseline_mean,
        var_samp(y) filter (where is_arm) as arm_variance,
        var_samp(y) filter (where not is_arm) as baseline_variance,
        count(y) filter (where is_arm) as arm_count,
        count(y) filter (where not is_arm) as baseline_count
    from pair_trials
    where model is not null
    group by scorer, metric, arm, baseline, max_value, model, task_key
),

numbered as (
    select
        *,
        dense_rank() over (partition by scorer, metric, arm, baseline, max_value order by model)
            as model_no
    from summed
    where arm_count > 0 and baseline_count > 0
),

counted as (
    select
        *,
        max(model_no) over (partition by scorer, metric, arm, baseline, max_value) as model_count,
        count(*) over (partition by scorer, metric, arm, baseline, max_value, task_key)
            as task_model_count
    from numbered
)

select * from counted
where task_model_count = model_count;
