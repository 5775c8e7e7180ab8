-- What did the agents do, apart from the harness's lines and those that cannot be read?
-- One row per (seq).
-- Large.
create or replace view agent_lines as
select
    current_lines.*,
    event_types.activity,
    coalesce(cast(current_lines.body ->> 'is_failed' as boolean), current_lines.exit_code <> 0)
        as is_failed
from current_lines
left join event_types on current_lines.event_type = event_types.event_type
where
    current_lines.kind in ('stream_event', 'tool_call')
    and current_lines.problem is null
    and current_lines.event_source is distinct from 'harness';
