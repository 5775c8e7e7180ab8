-- How do two arms differ if trials are independent? Methods M3, M10, M11 and M20, up to quantiles.
-- One row per (part_no, scorer, metric, arm, baseline, max_value).
-- these_task_variance: a task that an arm tried once gives its squared difference, an upper bound.
-- task_variance, family_variance: for new tasks and new families, without new_task_floor.
-- family_count: a task with no family is one of its own.
-- trial_noise, task_spread: M20's W and B. Null if no task was tried twice in both arms.
create or replace view pooled_differences as
with per_family as (
    select
        part_no, scorer, metric, arm, baseline, max_value, family_key,
        count(*) as n,
        avg(arm_mean - baseline_mean) as d,
        count(*) * var_pop(arm_mean - baseline_mean) as squares,
        sum(arm_mean) as arm_total,
        sum(baseline_mean) as baseline_total,
        sum(arm_count) as arm_count,
        sum(baseline_count) as baseline_count,
        max(round_count) as round_count,
        bool_and(is_in_every_round) as has_same_tasks,
        max(flag_range) as flag_range,
        sum(arm_variance + baseline_variance) as noise,
        count(arm_variance + baseline_variance) as repeated_count,
        sum(arm_variance / arm_count + baseline_variance / baseline_count) as sampling,
        sum(pow(arm_mean - baseline_mean, 2))
        filter (where arm_variance + baseline_variance is null) as unrepeated_squares,
        sum(1 / arm_count + 1 / baseline_count)
        filter (where arm_variance + baseline_variance is null) / 2 as unrepeated_weight
    from task_pairs
    group by part_no, scorer, metric, arm, baseline, max_value, family_key
),

centred as (
    select
        *,
        n * pow(d - sum(n * d) over of_pool / sum(n) over of_pool, 2) as between_squares,
        case when family_key is null then 1 else n end / sum(n) over of_pool as family_share
    from per_family
    window of_pool as (partition by part_no, scorer, metric, arm, baseline, max_value)
),

summed as (
    select
        part_no, scorer, metric, arm, baseline, max_value,
        cast(sum(n) as bigint) as task_count,
        max(round_count) as round_count,
        bool_and(has_same_tasks) as has_same_tasks,
        sum(n * d) / sum(n) as difference,
        sum(arm_total) / sum(n) as arm_mean,
        sum(baseline_total) / sum(n) as baseline_mean,
        cast(sum(arm_count) as double) as arm_count,
        cast(sum(baseline_count) as double) as baseline_count,
        max(flag_range) as flag_range,
        coalesce(sum(sampling), 0) as sampling,
        coalesce(sum(unrepeated_squares), 0) as unrepeated_squares,
        coalesce(sum(unrepeated_weight), 0) as unrepeated_weight,
        sum(noise) / nullif(sum(repeated_count), 0) as trial_noise,
        sum(squares + between_squares) / nullif(sum(n) * (sum(n) - 1), 0) as task_variance,
        cast(sum(case when family_key is null then n else 1 end) as bigint) as family_count,
        sum(
            case when family_key is null then squares + between_squares else n * between_squares end
            / nullif(1 - family_share, 0)
        ) / pow(sum(n), 2) as family_variance,
        greatest(1, sum(n) / sum(n * family_share) - 1) as family_dof
    from centred
    group by part_no, scorer, metric, arm, baseline, max_value
)

select
    *,
    pow(flag_range / arm_count, 2) + pow(flag_range / baseline_count, 2) as these_task_floor,
    (sampling + unrepeated_squares) / pow(task_count, 2) + pow(flag_range / arm_count, 2)
    + pow(flag_range / baseline_count, 2) as these_task_variance,
    pow(flag_range, 2) * (1 / arm_count + 1 / baseline_count) / task_count as new_task_floor,
    task_variance * task_count - (sampling + trial_noise * unrepeated_weight) / task_count
        as task_spread
from summed;
