-- What came of each try of an agent at a task?
-- One row per (round_id, lane_id, task_id).
-- Public.
-- attempt_id: the same in every ledger that holds the attempt in that round.
-- ending: `finished`, `timed_out`, `crashed`, `refused` or `limit` (of context, turns or money),
-- which are the agent's own outcomes; `error` if nothing was measured. Null if nothing says.
-- scorer: whose score it is: the strongest with a valid outcome, of `check`, `judge` and `self`.
-- call_count, cost_usd: what names no task is left out, unless the lane has only one.
-- duplicate_of: the `attempt_id` of the first place where the same attempt stands, if that is
-- another. A figure over both places counts it once.
create or replace view attempts as
select
    scored.attempt_id,
    scored.round_id,
    scored.arm,
    scored.lane_id,
    scored.task_id,
    lanes.model,
    case
        when outcomes.is_error then 'error'
        when details.timed_out then 'timed_out'
        when scored.scorer = 'check' then coalesce(results.ending, 'finished')
    end as ending,
    scored.scorer,
    outcomes.score,
    outcomes.max_score,
    outcomes.is_success,
    scored.is_valid,
    details.agent_seconds as seconds,  -- noqa: RF04
    cast(costs.tool_calls as bigint) as call_count,
    costs.cost as cost_usd,
    case when scored.place_no > 1 then firsts.attempt_id end as duplicate_of,
    outcomes.source_path
from scored_attempts as scored
inner join outcomes using (round_id, lane_id, task_id, scorer)
left join lanes using (round_id, lane_id)
left join task_costs as costs using (round_id, lane_id, task_id)
inner join stated_results as results on scored.seq = results.seq
left join check_details as details on scored.seq = details.seq
inner join scored_attempts as firsts
    on scored.attempt_key = firsts.attempt_key and firsts.place_no = 1;
