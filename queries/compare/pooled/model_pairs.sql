-- How do two arms differ on each task, if each model weighs the same? For method M16.
-- One row per (part_no, scorer, metric, arm, baseline, max_value, task_key).
-- It has the columns of `task_pairs`, with variances scaled to suit the summed counts.
create or replace view model_pairs as
with averaged as (
    select
        scorer, metric, arm, baseline, max_value, task_key,
        avg(arm_mean) as arm_mean,
        avg(baseline_mean) as baseline_mean,
        cast(sum(arm_count) as bigint) as arm_count,
        cast(sum(baseline_count) as bigint) as baseline_count,
        case when min(arm_count) > 1 then avg(arm_variance / arm_count) / count(*) end as v_a,
        case
            when min(baseline_count) > 1 then avg(baseline_variance / baseline_count) / count(*)
        end as v_b
    from model_tasks
    group by scorer, metric, arm, baseline, max_value, task_key
)

select
    pairs.part_no, pairs.scorer, pairs.metric, pairs.arm, pairs.baseline, pairs.max_value,
    pairs.task_key, pairs.family_key,
    averaged.arm_mean,
    averaged.v_a * averaged.arm_count as arm_variance,
    averaged.arm_count,
    averaged.baseline_mean,
    averaged.v_b * averaged.baseline_count as baseline_variance,
    averaged.baseline_count,
    pairs.round_count, pairs.is_in_every_round, pairs.flag_range
from task_sides as pairs
inner join averaged
    on
        pairs.scorer = averaged.scorer and pairs.metric = averaged.metric
        and pairs.arm = averaged.arm and pairs.baseline = averaged.baseline
        and pairs.max_value is not distinct from averaged.max_value
        and pairs.task_key = averaged.task_key;
