-- What does a ranking know of each attempt? One that an arm has in several places stands once.
-- One row per (arm, attempt_key).
-- y: the metric's value. Null if the attempt is excluded, or the value is unknown.
create or replace view ranked_trials as
with marked as (
    select
        cells.*,
        cells.scorer = rank_rule.scorer and cells.metric = rank_rule.metric as is_ranked,
        cells.scorer = rank_rule.pass_scorer and cells.metric = 'success' as is_pass
    from metric_cells as cells
    cross join rank_rule
),

tried as (
    select
        round_id, arm, lane_id, task_id,
        max(value) filter (where is_ranked and is_valid) as y,
        max(max_value) filter (where is_ranked and is_valid) as task_max,
        coalesce(bool_and(not is_valid) filter (where is_ranked), not bool_or(is_valid))
            as is_excluded,
        max(value) filter (where is_pass and is_valid) as passed,
        max(value) filter (where metric = 'cost') as cost
    from marked
    group by round_id, arm, lane_id, task_id
)

select
    round_id, arm, lane_id, task_id,
    scored_attempts.attempt_key,
    task_keys.task_key, task_keys.family_key,
    tried.y, tried.task_max, tried.is_excluded, tried.passed, tried.cost
from tried
inner join scored_attempts using (round_id, arm, lane_id, task_id)
inner join task_keys using (round_id, task_id)
qualify row_number() over (
    partition by arm, scored_attempts.attempt_key order by tried.y is null, scored_attempts.place_no
) = 1;
