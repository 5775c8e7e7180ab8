-- Which cells enter a comparison? Those of tasks that both arms did, on one scale.
-- One row per (pair_id, lane_id, task_id).
-- is_arm: the cell is the arm's, not the baseline's.
-- An attempt that stands in several lanes or rounds enters once.
-- An excluded cell that states no scale takes its task's.
-- A metric with no scale is filled in with the extremes that the round shows.
create or replace view paired_cells as
with scaled as (
    select
        *,
        coalesce(max_value, max(max_value) over (partition by round_id, scorer, metric, task_id))
            as top_of_scale
    from metric_cells
),

ranged as (
    select
        *,
        case when top_of_scale is null then min(value) over metric_of_round else 0 end as lowest,
        coalesce(top_of_scale, max(value) over metric_of_round) as highest
    from scaled
    window metric_of_round as (partition by round_id, scorer, metric)
),

filled as (
    select
        arm_pairs.pair_id,
        ranged.lane_id,
        ranged.task_id,
        ranged.arm = arm_pairs.arm as is_arm,
        case when ranged.is_valid then coalesce(ranged.max_value, -1) end as scale,  -- noqa: RF04
        ranged.max_value,
        ranged.higher_is_better,
        case
            when ranged.is_valid then ranged.value
            when (arm_pairs.scenario = 'lowest') = (ranged.arm = arm_pairs.arm) then ranged.lowest
            else ranged.highest
        end as y
    from arm_pairs
    inner join ranged
        on
            arm_pairs.round_id = ranged.round_id
            and arm_pairs.scorer = ranged.scorer
            and arm_pairs.metric = ranged.metric
            and ranged.arm in (arm_pairs.arm, arm_pairs.baseline)
    left join repeated_cells as repeated
        on
            ranged.round_id = repeated.round_id
            and ranged.lane_id = repeated.lane_id
            and ranged.task_id = repeated.task_id
            and arm_pairs.pair_id = repeated.pair_id
    where repeated.pair_id is null and (ranged.is_valid or arm_pairs.scenario <> 'observed')
),

with_means as (
    select
        *,
        avg(y) filter (where is_arm) over task as arm_mean,
        avg(y) filter (where not is_arm) over task as baseline_mean,
        min(scale) over task <> max(scale) over task as has_mixed_scales
    from filled
    where y is not null
    window task as (partition by pair_id, task_id)
)

select pair_id, lane_id, task_id, is_arm, y, max_value, higher_is_better, arm_mean, baseline_mean
from with_means
where arm_mean is not null and baseline_mean is not null and has_mixed_scales is not true;
