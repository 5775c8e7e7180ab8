-- How do two arms differ if trials are independent? Methods M3, M10, M11 and M20, up to quantiles.
-- One row per (part_no, scorer, metric, arm, baseline, max_value).
-- these_task_variance: a task that an arm tried once gives its squared difference, an upper bound.
-- task_variance, family_variance: for new tasks and new families, without new_task_floor.
-- family_count: a task with no family is one of its own.
-- trial_noise, task_spread: M20's W and B. Null if no task was tried twice in both arms.
create or replace view pooled_differences as
with differing as (
    select
        *,
        dense_rank() over (order by part_no, scorer, metric, arm, baseline, max_value) as pool_id,
        arm_mean - baseline_mean as d,
        arm_variance / arm_count + baseline_variance / baseline_count as sampling_variance,
        coalesce('family ' || family_key, 'task ' || task_key) as cluster_key
    from task_pairs
),

clustered as (
    select
        *,
        count(*) over of_family as family_size,
        count(*) over of_family / count(*) over of_pool as family_share,
        avg(d) over of_family - avg(d) over of_pool as family_gap,
        avg(arm_variance + baseline_variance) over of_pool as trial_noise
    from differing
    window of_pool as (partition by pool_id), of_family as (partition by pool_id, cluster_key)
),

summed as (
    select
        part_no, scorer, metric, arm, baseline, max_value,
        count(*) as task_count,
        max(round_count) as round_count,
        bool_and(is_in_every_round) as has_same_tasks,
        avg(d) as difference,
        avg(arm_mean) as arm_mean,
        avg(baseline_mean) as baseline_mean,
        cast(sum(arm_count) as double) as arm_count,
        cast(sum(baseline_count) as double) as baseline_count,
        max(flag_range) as flag_range,
        avg(coalesce(sampling_variance, d * d)) / count(*) as trial_variance,
        var_samp(d) / count(*) as task_variance,
        count(distinct cluster_key) as family_count,
        avg(family_size * pow(family_gap, 2) / nullif(1 - family_share, 0)) / count(*)
            as family_variance,
        greatest(1, 1 / avg(family_share) - 1) as family_dof,
        max(trial_noise) as trial_noise,
        var_samp(d)
        - avg(coalesce(sampling_variance, trial_noise * (1 / arm_count + 1 / baseline_count) / 2))
            as task_spread
    from clustered
    group by part_no, scorer, metric, arm, baseline, max_value
)

select
    *,
    trial_variance + pow(flag_range / arm_count, 2) + pow(flag_range / baseline_count, 2)
        as these_task_variance,
    pow(flag_range, 2) * (1 / arm_count + 1 / baseline_count) / task_count as new_task_floor
from summed;
