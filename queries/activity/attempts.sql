-- What came of each try of an agent at a task?
-- One row per (round_id, lane_id, task_id).
-- Public.
-- attempt_id: the same in every ledger that holds the attempt in that round.
-- task_id: null for a transcript that was given none. With no result, its score is null too.
-- ending: `finished`, `timed_out`, `crashed`, `refused` or `limit` (of context, turns or money),
-- which are the agent's outcomes; `error` if its provider, its machine or its check failed;
-- `cut_short` if its log just stops. Null if nothing says.
-- scorer: whose score it is: the strongest with a valid outcome, of `check`, `judge` and `self`.
-- seconds, call_count, cost_usd: null where one run did several tasks and does not tell them apart.
-- is_estimated: some or all of the cost comes from `roundledger prices`.
-- duplicate_of: the `attempt_id` of the first place where the same attempt stands, if that is
-- another. A figure over both places counts it once.
create or replace view attempts as
with tried as (
    select
        scored.attempt_id, scored.round_id, scored.lane_id, scored.task_id, scored.scorer,
        outcomes.score, outcomes.max_score, outcomes.is_success, scored.is_valid,
        case
            when results.scorer = 'check' and results.stated_reason is not null then 'error'
            when details.timed_out then 'timed_out'
            else results.ending
        end as ending,
        results.scorer = 'check' as is_checked,
        details.agent_seconds,
        first_value(scored.attempt_id)
            over (partition by scored.attempt_key order by scored.place_no) as first_id,
        outcomes.source_path
    from scored_attempts as scored
    inner join outcomes using (round_id, lane_id, task_id, scorer)
    inner join stated_results as results on scored.seq = results.seq
    left join check_details as details on scored.seq = details.seq
    union all
    select
        attempt_id, round_id, lane_id, task_id, null as scorer,
        null as score, null as max_score, null as is_success, null as is_valid,
        null as ending, false as is_checked, null as agent_seconds, first_id, null as source_path
    from unscored_attempts
)

select
    tried.attempt_id,
    tried.round_id,
    lanes.arm,
    tried.lane_id,
    tried.task_id,
    coalesce(lanes.model, efforts.model) as model,
    coalesce(
        case when tried.ending = 'error' then 'error' else stopped.ending end,
        tried.ending,
        efforts.run_ending,
        case
            when not tried.is_checked or efforts.logged_ending = 'limit' then efforts.logged_ending
            else 'finished'
        end
    ) as ending,
    tried.scorer,
    tried.score,
    tried.max_score,
    tried.is_success,
    tried.is_valid,
    coalesce(tried.agent_seconds, efforts.run_seconds) as seconds,  -- noqa: RF04
    efforts.call_count,
    efforts.cost_usd,
    coalesce(efforts.is_estimated, false) as is_estimated,
    nullif(tried.first_id, tried.attempt_id) as duplicate_of,
    tried.source_path
from tried
left join lanes using (round_id, lane_id)
left join stopped_attempts as stopped using (attempt_id)
inner join attempt_efforts as efforts using (attempt_id);
