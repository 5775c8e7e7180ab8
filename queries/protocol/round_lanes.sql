-- What are each lane's figures, under the protocol's names and rules?
-- One row per (round_id, lane_id).
-- Public.
-- As in the protocol, a lane counts once it has a result, and what it left out counts as 0. In a
-- round with no results at all, every lane counts. Operators' exclusions are left out.
-- all_agent_event_count: every readable line that is not the harness's, whatever its type.
-- off_vocabulary_event_count: readable lines that the protocol discards.
create or replace view round_lanes as
with counted as (
    select
        *,
        bool_or(has_result) over (partition by round_id) as round_has_results
    from lanes
)

select
    counted.round_id,
    counted.lane_id,
    counted.arm,
    unreported.lane_id is not null and coalesce(logged.agent_event_count, 0) = 0
        as looks_like_template,
    coalesce(scored.task_count, 0) as task_count,
    coalesce(scored.success_count, 0) as success_count,
    coalesce(scored.partial_count, 0) as partial_count,
    coalesce(scored.failed_count, 0) as failed_count,
    coalesce(scored.invalidated_count, 0) as invalidated_count,
    case when counted.has_result then coalesce(scored.run_score, 0) end as run_score,
    case when scored.task_count is null then 0 else scored.max_score end as max_score,
    scored.median_task_score,
    scored.median_time_to_good_context_ms,
    scored.median_time_to_full_proof_ms,
    scored.median_false_start_count,
    coalesce(scored.files_opened, 0) as files_opened,
    coalesce(scored.search_iterations, 0) as search_iterations,
    coalesce(scored.tests_or_commands_run, 0) as tests_or_commands_run,
    coalesce(scored.code_change_task_count, 0) as code_change_task_count,
    coalesce(scored.code_change_completed_count, 0) as code_change_completed_count,
    round_even(scored.code_change_completed_count / nullif(scored.code_change_task_count, 0), 4)
        as code_change_completion_rate,
    counted.has_stream or logged.lane_id is not null as event_log_exists,
    coalesce(logged.event_count, 0) as event_count,
    coalesce(logged.agent_event_count, 0) as agent_event_count,
    coalesce(logged.invalid_event_count, 0) as invalid_event_count,
    coalesce(logged.m1nd_event_count, 0) as m1nd_event_count,
    coalesce(logged.shell_event_count, 0) as shell_event_count,
    coalesce(logged.test_event_count, 0) as test_event_count,
    coalesce(logged.all_agent_event_count, 0) as all_agent_event_count,
    coalesce(logged.off_vocabulary_event_count, 0) as off_vocabulary_event_count,
    coalesce(logged.unreadable_line_count, 0) as unreadable_line_count
from counted
left join lane_task_totals as scored using (round_id, lane_id)
left join lane_event_counts as logged using (round_id, lane_id)
left join unreported_lanes as unreported using (round_id, lane_id)
where counted.exclusion_reason is null and (counted.has_result or not counted.round_has_results);
