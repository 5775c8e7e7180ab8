-- How much does the difference between two arms vary from model to model? For method M16.
-- One row per (scorer, metric, arm, baseline, max_value).
-- model_variance: of the mean of the models' differences. Null with a single model.
-- new_task_variance: what drawing other tasks adds to that.
create or replace view model_spreads as
with differing as (
    select
        *,
        dense_rank() over (order by scorer, metric, arm, baseline, max_value) as pool_id,
        arm_mean - baseline_mean as d
    from model_tasks
),

centred as (
    select
        *,
        avg(d) over (partition by pool_id, task_key) as task_mean,
        avg(d) over (partition by pool_id, model) - avg(d) over (partition by pool_id)
            as model_effect
    from differing
)

select
    scorer, metric, arm, baseline, max_value, model_count,
    count(distinct task_key) as task_count,
    avg(d) as difference,
    var_pop(model_effect) / nullif(model_count - 1, 0) as model_variance,
    greatest(
        0,
        var_pop(task_mean) / nullif(count(distinct task_key) - 1, 0)
        - avg(pow(d - task_mean - model_effect, 2))
        / nullif((model_count - 1) * (count(distinct task_key) - 1), 0)
    ) as new_task_variance
from centred
group by scorer, metric, arm, baseline, max_value, model_count;
