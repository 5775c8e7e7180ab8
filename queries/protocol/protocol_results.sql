-- Which results do the protocol's lane figures rest on?
-- One row per (round_id, lane_id, task_id).
-- The lane's own, invalidated ones included, less what an operator excluded. A lane that scored
-- nothing itself is counted by its checks, less those that measured nothing, unless the rule for
-- errors makes failures of them. A run that ended in an error measured nothing either.
create or replace view protocol_results as
with own as (
    select
        *,
        max(scorer) over (partition by round_id, lane_id) as lane_scorer
    from latest_results
    where scorer <> 'judge'
),

failed as (
    select round_id, lane_id, task_id, scorer, final_state, score, max_score from ruled_outcomes
    where is_failed_by_rule
)

select
    own.round_id,
    own.lane_id,
    own.task_id,
    coalesce(failed.final_state, own.final_state) as final_state,
    coalesce(failed.score, own.score, 0) as score,
    coalesce(failed.max_score, own.max_score) as max_score,
    coalesce(said.task_mode, tasks.task_mode) as task_mode,
    coalesce(said.requires_code_change, tasks.requires_code_change, false)
        as requires_code_change,
    said.code_changed and own.final_state in ('success', 'partial') as is_change_completed,
    case when own.scorer = 'self' then coalesce(said.false_start_count, 0) end
        as false_start_count,
    said.search_iterations,
    said.time_to_good_context_ms,
    said.time_to_full_proof_ms,
    said.files_opened,
    said.tests_or_commands_run,
    case when own.scorer = 'self' then coalesce(said.claim_overreach, 'none') end
        as claim_overreach,
    said.failure_class
from own
left join agent_accounts as said using (seq)
left join tasks using (round_id, task_id)
left join failed
    on
        own.round_id = failed.round_id
        and own.lane_id = failed.lane_id
        and own.task_id = failed.task_id
        and own.scorer = failed.scorer
left join finished_runs as broken
    on
        own.round_id = broken.round_id
        and own.lane_id = broken.lane_id
        and coalesce(own.task_id = broken.task_id, true)
        and broken.error is not null
where
    own.scorer = own.lane_scorer
    and own.operator_reason is null
    and (
        broken.seq is null and (own.scorer = 'self' or own.stated_reason is null)
        or failed.scorer is not null
    );
