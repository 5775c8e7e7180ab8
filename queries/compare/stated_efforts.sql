-- What does a result say that its task took? Times are in seconds.
-- One row per (seq).
-- A result that is still the template says nothing.
create or replace view stated_efforts as
select
    results.seq, results.round_id, results.lane_id, results.task_id,
    said.false_start_count as false_starts,
    said.time_to_good_context_ms / 1000 as time_to_context,
    said.time_to_full_proof_ms / 1000 as time_to_proof,
    said.files_opened,
    said.search_iterations as searches,
    check_details.patch_lines as patch_size
from latest_results as results
left join agent_accounts as said using (seq)
left join check_details using (seq)
left join untouched_results as untouched using (seq)
where results.scorer <> 'judge' and untouched.seq is null;
