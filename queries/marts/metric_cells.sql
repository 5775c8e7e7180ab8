-- What is each metric's value for each lane and task? Every comparison starts here.
-- One row per (round_id, lane_id, task_id, scorer, metric).
-- scorer: `recorded` for a measure of effort, which counts if any scorer's outcome does.
-- metric: see the list of metrics. A dimension that shares a metric's name ends in `_dimension`.
-- value: times are in seconds. It may be null only where the cell is not valid.
-- max_value: the top of its scale; null if it has none.
create or replace view metric_cells as
with attempted as (
    select round_id, lane_id, task_id, bool_or(is_valid) as is_valid from outcomes
    group by round_id, lane_id, task_id
),

cells as (
    select
        round_id, lane_id, task_id, scorer, is_valid, true as higher_is_better,
        'score' as metric, score as amount, max_score as max_value
    from int_ruled_outcomes
    union all
    select
        round_id, lane_id, task_id, scorer, is_valid, true as higher_is_better,
        'success' as metric, cast(is_success as integer) as amount, 1 as max_value
    from int_ruled_outcomes
    union all
    select
        outcomes.round_id, outcomes.lane_id, outcomes.task_id, outcomes.scorer, outcomes.is_valid,
        true as higher_is_better,
        regexp_replace(
            scored.dimension,
            '^(score|success|false_starts|searches|tool_calls|tokens|cost|patch_size)$',
            '\1_dimension',
            'g'
        ) as metric,
        scored.points as amount, scored.max_points as max_value
    from outcomes
    inner join int_dimension_scores as scored
        on
            outcomes.round_id = scored.round_id
            and outcomes.lane_id = scored.lane_id
            and outcomes.task_id = scored.task_id
            and outcomes.scorer = scored.scorer
    union all
    select
        round_id, lane_id, task_id, 'judge' as scorer, true as is_valid, true as higher_is_better,
        'judge_gap' as metric, gap as amount, null as max_value
    from int_judge_gaps
    union all
    select
        attempted.round_id, attempted.lane_id, attempted.task_id, 'recorded' as scorer,
        attempted.is_valid, false as higher_is_better,
        int_efforts.metric, int_efforts.amount, null as max_value
    from attempted
    inner join int_efforts
        on
            attempted.round_id = int_efforts.round_id
            and attempted.lane_id = int_efforts.lane_id
            and attempted.task_id = int_efforts.task_id
)

select
    cells.round_id,
    lanes.arm,
    cells.lane_id,
    cells.task_id,
    cells.scorer,
    cells.metric,
    cast(cells.amount as double) as value,  -- noqa: RF04
    cast(cells.max_value as double) as max_value,
    cells.higher_is_better,
    cells.is_valid,
    lanes.model,
    tasks.repo_id,
    tasks.task_mode,
    tasks.is_real_build
from cells
inner join lanes on cells.round_id = lanes.round_id and cells.lane_id = lanes.lane_id
inner join tasks on cells.round_id = tasks.round_id and cells.task_id = tasks.task_id
where lanes.arm is not null and (cells.amount is not null or not cells.is_valid);
