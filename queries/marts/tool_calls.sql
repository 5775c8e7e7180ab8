-- Which tools did each lane call?
-- One row per (seq).
-- Large.
-- tool: its name. For a stream event that names none, the activity, such as `file_read`.
-- is_failed: null if the source does not say.
create or replace view tool_calls as
select
    stg_lines.round_id,
    lanes.arm,
    stg_lines.lane_id,
    stg_lines.task_id,
    coalesce(stg_lines.tool, int_activities.activity) as tool,
    coalesce(cast(stg_lines.body ->> 'is_failed' as boolean), stg_lines.exit_code <> 0)
        as is_failed,
    stg_lines.command,
    stg_lines.occurred_at,
    stg_lines.source_path,
    stg_lines.line_no,
    stg_lines.seq
from stg_lines
left join lanes on stg_lines.round_id = lanes.round_id and stg_lines.lane_id = lanes.lane_id
left join int_activities on stg_lines.event_type = int_activities.event_type
where
    stg_lines.kind in ('stream_event', 'tool_call')
    and stg_lines.event_source is distinct from 'harness'
    and (
        stg_lines.tool is not null
        or int_activities.activity in (
            'm1nd_call',
            'shell_command',
            'file_read',
            'test_run',
            'patch_write',
            'search',
            'tool_call'
        )
    );
