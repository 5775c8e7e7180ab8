-- In which runs did an MCP server, a skill or a plugin fail to load?
-- One row per (round_id, lane_id, task_id).
-- Flag: doubt.
-- Fairness: A tool failed to load.
create or replace view tool_unavailable as
with by_kind as (
    select
        round_id, lane_id, task_id,
        min(seq) as seq,
        arg_min(source_path, seq) as source_path,
        arg_min(line_no, seq) as line_no,
        'the ' || replace(tool_kind, 'mcp_server', 'MCP server')
        || case when count(*) > 1 then 's ' else ' ' end
        || array_to_string(list_sort(list(tool_name)), ', ') as named
    from offered_tools
    where not is_available
    group by round_id, lane_id, task_id, tool_kind
)

select
    round_id, lane_id, task_id,
    arg_min(source_path, seq) as source_path,
    arg_min(line_no, seq) as line_no,
    'could not load ' || array_to_string(list_sort(list(named)), ', nor ') as detail
from by_kind
group by round_id, lane_id, task_id;
