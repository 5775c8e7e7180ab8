-- What did each lane do, by its own stream?
-- One row per (round_id, source_path, line_no).
-- Large.
-- Every non-blank line of a lane's current stream is here, and every `tool_call` of plain JSONL.
-- event_type: as written, under `event_type`, `type` or `event`.
-- activity: the type with synonyms folded: one of the protocol's nine, `search`, `tool_call` or
-- `other`.
-- occurred_at: as the line claims, in UTC; null if it has no readable time.
-- tool: the protocol's `m1nd_tool`, or the tool of a `tool_call`.
create or replace view lane_events as
select
    stg_lines.round_id,
    lanes.arm,
    stg_lines.lane_id,
    stg_lines.task_id,
    stg_lines.repo_id,
    stg_lines.source_path,
    stg_lines.line_no,
    stg_lines.seq,
    stg_lines.event_id,
    stg_lines.event_type,
    int_activities.activity,
    case when stg_lines.kind = 'tool_call' then 'agent' else stg_lines.event_source end
        as event_source,
    stg_lines.occurred_at,
    stg_lines.tool,
    stg_lines.command,
    stg_lines.exit_code,
    stg_lines.proof_ref,
    stg_lines.files,
    stg_lines.problem
from stg_lines
left join lanes on stg_lines.round_id = lanes.round_id and stg_lines.lane_id = lanes.lane_id
left join int_activities on stg_lines.event_type = int_activities.event_type
where stg_lines.kind in ('stream_event', 'tool_call');
