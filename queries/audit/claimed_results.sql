-- Which of the agents' own results does the audit hold against the ledger?
-- One row per (round_id, lane_id, task_id).
-- Those of primary lanes, less templates, invalidated tasks and what an operator excluded.
create or replace view claimed_results as
select
    results.seq,
    results.round_id,
    lanes.arm,
    results.lane_id,
    results.task_id,
    results.final_state,
    coalesce(
        said.requires_code_change,
        tasks.requires_code_change,
        coalesce(said.task_mode, tasks.task_mode) = 'patch',
        false
    ) or coalesce(tasks.requires_code_change, false) as is_patch,
    coalesce(said.time_to_good_context_ms, said.time_to_full_proof_ms) is not null as has_timings,
    results.source_path,
    results.line_no
from latest_results as results
inner join agent_accounts as said using (seq)
inner join lanes using (round_id, lane_id)
inner join tasks using (round_id, task_id)
left join unreported_lanes as unreported using (round_id, lane_id)
where
    not lanes.is_judge
    and unreported.lane_id is null
    and results.operator_reason is null
    and results.final_state is distinct from 'invalidated';
