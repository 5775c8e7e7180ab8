-- Which lines of streams count?
-- One row per (seq).
-- Large.
create or replace view stg_lines as
select
    stored_lines.seq,
    stored_lines.source_seq,
    stored_lines.round_id,
    stored_lines.source_path,
    stored_lines.line_no,
    stored_lines.kind,
    stored_lines.problem,
    stored_lines.lane_id,
    stored_lines.task_id,
    stored_lines.repo_id,
    stored_lines.event_id,
    stored_lines.event_type,
    stored_lines.type_key,
    stored_lines.event_schema,
    stored_lines.event_source,
    stored_lines.occurred_at,
    stored_lines.tool,
    stored_lines.command,
    stored_lines.exit_code,
    stored_lines.proof_ref,
    stored_lines.files,
    stored_lines.body
from stored_lines
inner join stg_sources on stored_lines.source_seq = stg_sources.seq;
