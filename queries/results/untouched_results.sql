-- Which of the agents' results are as the template left them? Their zeros state no effort.
-- One row per (seq).
-- A lane that was stopped may have filled in some of its tasks and not others.
create or replace view untouched_results as
select results.seq from latest_results as results
inner join agent_accounts as said using (seq)
left join unreported_lanes as unreported using (round_id, lane_id)
where
    (unreported.lane_id is not null or (not said.has_evidence and results.final_state = 'partial'))
    and coalesce(results.score, 0) = 0
    and said.has_notes is not true
    and said.code_changed is not true
    and coalesce(said.time_to_good_context_ms, said.time_to_full_proof_ms) is null
    and coalesce(greatest(
        said.false_start_count, said.search_iterations, said.files_opened, said.correct_files,
        said.tests_or_commands_run, said.finding_count
    ), 0) = 0;
