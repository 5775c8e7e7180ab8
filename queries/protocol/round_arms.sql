-- What are each arm's figures, under the protocol's names and rules?
-- One row per (round_id, arm).
-- Public.
-- Medians are over the lanes' own figures. Rates are over all tasks, invalidated ones included.
-- success_rate: by the lanes' own word; null if no task has a state.
-- The last three columns are the fuller reading; see `round_lanes`.
create or replace view round_arms as
select
    round_id,
    arm,
    count(*) as lanes,
    cast(sum(task_count) as bigint) as task_count,
    case
        when sum(success_count + partial_count + failed_count + invalidated_count) > 0
            then round_even(sum(success_count) / sum(task_count), 4)
    end as success_rate,
    round_even(sum(invalidated_count) / nullif(sum(task_count), 0), 4) as invalidated_rate,
    round_even(median(run_score), 3) as median_run_score,
    round_even(median(median_time_to_good_context_ms), 3) as median_time_to_good_context_ms,
    round_even(median(median_time_to_full_proof_ms), 3) as median_time_to_full_proof_ms,
    round_even(median(median_false_start_count), 3) as median_false_start_count,
    median(files_opened) as median_files_opened,
    median(search_iterations) as median_search_iterations,
    median(tests_or_commands_run) as median_tests_or_commands_run,
    median(agent_event_count) as median_agent_event_count,
    round_even(count(*) filter (where event_log_exists) / count(*), 4) as event_log_present_rate,
    round_even(count(*) filter (where agent_event_count > 0) / count(*), 4)
        as agent_event_capture_rate,
    cast(sum(invalid_event_count) as bigint) as invalid_event_count,
    cast(sum(code_change_task_count) as bigint) as code_change_task_count,
    cast(sum(code_change_completed_count) as bigint) as code_change_completed_count,
    round_even(sum(code_change_completed_count) / nullif(sum(code_change_task_count), 0), 4)
        as code_change_completion_rate,
    median(all_agent_event_count) as median_all_agent_event_count,
    cast(sum(off_vocabulary_event_count) as bigint) as off_vocabulary_event_count,
    cast(sum(unreadable_line_count) as bigint) as unreadable_line_count
from round_lanes
group by round_id, arm;
