-- Which MCP servers, skills and plugins does a lane's log show as loaded, or as failing to load?
-- One row per (round_id, lane_id, task_id, tool_kind, tool_name).
-- tool_kind: `mcp_server`, `skill` or `plugin`.
-- is_available: false if it ever failed to load; null if the log never saw the loading end.
-- seq, source_path, line_no: the first line that says so.
create or replace view offered_tools as
with offers as (
    select
        seq, round_id, lane_id, task_id, source_path, line_no,
        body ->> 'tool_kind' as tool_kind,
        tool as tool_name,
        cast(body ->> 'is_available' as boolean) as is_available
    from log_entries
    where kind = 'tool_offered'
)

select round_id, lane_id, task_id, tool_kind, tool_name, is_available, seq, source_path, line_no
from offers
qualify row_number() over (
    partition by round_id, lane_id, task_id, tool_kind, tool_name
    order by is_available asc nulls last, seq asc
) = 1;
