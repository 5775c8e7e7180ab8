-- Which stored lines may hold a step?
-- One row per (seq).
-- Large.
create or replace view step_lines as
select
    held.seq, source_seq, held.line_no, held.raw, held.kind, held.problem,
    held.lane_id, held.task_id, held.event_type, held.event_source, held.tool,
    held.command, held.files, held.exit_code, held.body,
    files.reader, files.is_log, files.first_own_ordinal
from stored_lines as held
inner join step_sources as files using (source_seq)
where held.raw is not null and held.kind <> 'blank';
