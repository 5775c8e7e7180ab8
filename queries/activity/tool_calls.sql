-- Which tools did each lane call?
-- One row per (seq).
-- Public. Large.
-- A lane whose transcript shows calls is counted by it alone, and never also by its stream.
-- tool: its name. For a stream event that names none, the activity, such as `file_read`.
-- is_failed: null if the source does not say, or the call never ended.
-- basis: `transcript`, or `stream` for what the agent or a harness wrote down.
-- finished_at: null unless the log gives the call's end a time of its own.
create or replace view tool_calls as
with transcribed as (
    select distinct round_id, lane_id from call_logs
),

calls as (
    select
        round_id, lane_id, task_id, tool, is_failed, command, occurred_at, finished_at, call_id,
        'transcript' as basis, source_path, line_no, seq
    from logged_calls
    union all
    select
        said.round_id, said.lane_id, said.task_id, coalesce(said.tool, said.activity) as tool,
        said.is_failed, said.command, said.occurred_at, null as finished_at,
        said.event_id as call_id, 'stream' as basis, said.source_path, said.line_no, said.seq
    from agent_lines as said
    left join transcribed using (round_id, lane_id)
    where
        transcribed.lane_id is null
        and (
            said.tool is not null
            or said.activity in (
                'm1nd_call', 'shell_command', 'file_read', 'test_run', 'patch_write', 'search',
                'tool_call'
            )
        )
)

select
    calls.round_id,
    lanes.arm,
    calls.lane_id,
    calls.task_id,
    calls.tool,
    calls.is_failed,
    calls.command,
    calls.occurred_at,
    calls.finished_at,
    calls.call_id,
    calls.basis,
    calls.source_path,
    calls.line_no,
    calls.seq
from calls
left join lanes using (round_id, lane_id);
