-- How many calls, tokens and dollars went into each task of a lane?
-- One row per (round_id, lane_id, task_id).
-- What names no task is spread evenly over the lane's tasks, which leaves the lane's mean exact.
-- A task with no calls has 0 if its lane has any; a lane with none is unknown.
create or replace view task_costs as
with spent as (
    select round_id, lane_id, task_id, 'tool_calls' as metric, call_count as amount
    from call_counts
    union all
    select round_id, lane_id, task_id, 'tokens' as metric, input_tokens + output_tokens as amount
    from token_usage
    union all
    select round_id, lane_id, task_id, 'cost' as metric, cost_usd as amount
    from token_usage
),

attempted as (
    select
        round_id,
        lane_id,
        task_id,
        count(*) over (partition by round_id, lane_id) as task_count
    from outcomes
    group by round_id, lane_id, task_id
),

per_lane as (
    select
        round_id,
        lane_id,
        metric,
        sum(amount) filter (where task_id is null) as unplaced
    from spent
    where amount is not null
    group by round_id, lane_id, metric
),

spread as (
    select
        attempted.round_id, attempted.lane_id, attempted.task_id, per_lane.metric,
        coalesce(spent.amount, 0) + coalesce(per_lane.unplaced, 0) / attempted.task_count as amount
    from attempted
    inner join per_lane using (round_id, lane_id)
    left join spent using (round_id, lane_id, task_id, metric)
    left join summarised_attempts as summarised using (round_id, lane_id, task_id)
    where
        (per_lane.metric = 'tool_calls' and summarised.is_summarised is null)
        or coalesce(spent.amount, per_lane.unplaced) is not null
)

select
    round_id, lane_id, task_id,
    max(amount) filter (where metric = 'tool_calls') as tool_calls,
    max(amount) filter (where metric = 'tokens') as tokens,
    max(amount) filter (where metric = 'cost') as cost
from spread
group by round_id, lane_id, task_id;
