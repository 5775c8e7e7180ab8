-- What do a lane's tasks add up to, by the protocol's rules?
-- One row per (round_id, lane_id).
create or replace view lane_task_totals as
select
    round_id,
    lane_id,
    count(*) as task_count,
    count(*) filter (where final_state = 'success') as success_count,
    count(*) filter (where final_state = 'partial') as partial_count,
    count(*) filter (where final_state = 'failed') as failed_count,
    count(*) filter (where final_state = 'invalidated') as invalidated_count,
    sum(score) as run_score,
    sum(max_score) as max_score,
    round_even(median(score), 3) as median_task_score,
    round_even(median(time_to_good_context_ms), 3) as median_time_to_good_context_ms,
    round_even(median(time_to_full_proof_ms), 3) as median_time_to_full_proof_ms,
    round_even(median(false_start_count), 3) as median_false_start_count,
    cast(sum(files_opened) as bigint) as files_opened,
    cast(sum(search_iterations) as bigint) as search_iterations,
    cast(sum(tests_or_commands_run) as bigint) as tests_or_commands_run,
    count(*) filter (where requires_code_change) as code_change_task_count,
    count(*) filter (where requires_code_change and is_change_completed)
        as code_change_completed_count
from protocol_results
group by round_id, lane_id;
