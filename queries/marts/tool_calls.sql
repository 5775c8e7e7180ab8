-- Which tools did each lane call?
-- One row per (seq).
-- Large.
-- A lane whose transcript shows calls is counted by it alone, and never also by its stream.
-- tool: its name. For a stream event that names none, the activity, such as `file_read`.
-- is_failed: null if the source does not say, or the call never ended.
-- basis: `transcript`, or `stream` for what the agent or a harness wrote down.
-- finished_at: null unless the log gives the call's end a time of its own.
create or replace view tool_calls as
with transcribed as (
    select distinct round_id, lane_id from int_logged_calls
),

calls as (
    select
        round_id,
        lane_id,
        task_id,
        tool,
        is_failed,
        command,
        occurred_at,
        source_path,
        line_no,
        seq,
        call_id, 'transcript' as basis, finished_at
    from int_logged_calls
    union all
    select
        stg_lines.round_id,
        stg_lines.lane_id,
        stg_lines.task_id,
        coalesce(stg_lines.tool, int_activities.activity) as tool,
        coalesce(cast(stg_lines.body ->> 'is_failed' as boolean), stg_lines.exit_code <> 0)
            as is_failed,
        stg_lines.command,
        stg_lines.occurred_at,
        stg_lines.source_path,
        stg_lines.line_no,
        stg_lines.seq,
        stg_lines.event_id as call_id,
        'stream' as basis,
        null as finished_at
    from stg_lines
    left join int_activities on stg_lines.event_type = int_activities.event_type
    left join transcribed
        on stg_lines.round_id = transcribed.round_id and stg_lines.lane_id = transcribed.lane_id
    where
        stg_lines.kind in ('stream_event', 'tool_call')
        and transcribed.lane_id is null
        and stg_lines.event_source is distinct from 'harness'
        and (
            stg_lines.tool is not null
            or int_activities.activity in (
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
left join lanes on calls.round_id = lanes.round_id and calls.lane_id = lanes.lane_id;
