-- What did the agents do, apart from the harness's lines and those that cannot be read?
-- One row per (seq).
-- Large.
create or replace view int_agent_lines as
select
    stg_lines.seq,
    stg_lines.round_id,
    stg_lines.lane_id,
    stg_lines.task_id,
    stg_lines.kind,
    stg_lines.event_type,
    int_activities.activity,
    stg_lines.occurred_at,
    stg_lines.tool,
    stg_lines.command,
    stg_lines.files,
    coalesce(cast(stg_lines.body ->> 'is_failed' as boolean), stg_lines.exit_code <> 0)
        as is_failed,
    stg_lines.source_path,
    stg_lines.line_no
from stg_lines
left join int_activities on stg_lines.event_type = int_activities.event_type
where
    stg_lines.kind in ('stream_event', 'tool_call')
    and stg_lines.problem is null
    and stg_lines.event_source is distinct from 'harness';
