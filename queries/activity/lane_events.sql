-- What did each lane do, by its own stream?
-- One row per (round_id, source_path, line_no).
-- Public. Large.
-- Every non-blank line of a lane's current stream is here, and every `tool_call` of plain JSONL.
-- event_type: as written, under `event_type`, `type` or `event`.
-- activity: the type with synonyms folded: one of the protocol's nine, `search`, `tool_call` or
-- `other`.
-- occurred_at: as the line claims, in UTC; null if it has no readable time.
-- tool: the protocol's `m1nd_tool`, or the tool of a `tool_call`.
create or replace view lane_events as
select
    current_lines.round_id,
    lanes.arm,
    current_lines.lane_id,
    current_lines.task_id,
    current_lines.repo_id,
    current_lines.source_path,
    current_lines.line_no,
    current_lines.seq,
    current_lines.event_id,
    current_lines.event_type,
    event_types.activity,
    case when current_lines.kind = 'tool_call' then 'agent' else current_lines.event_source end
        as event_source,
    current_lines.occurred_at,
    current_lines.tool,
    current_lines.command,
    current_lines.exit_code,
    current_lines.proof_ref,
    current_lines.files,
    current_lines.problem
from current_lines
left join lanes using (round_id, lane_id)
left join event_types using (event_type)
where current_lines.kind in ('stream_event', 'tool_call');
