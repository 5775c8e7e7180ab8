-- Which stored lines may hold a step?
-- One row per (seq).
-- Large.
create or replace view step_lines as
select
    stored.seq, source_seq, stored.line_no, stored.raw, stored.kind, stored.problem,
    stored.lane_id, stored.task_id, stored.event_type, stored.event_source, stored.tool,
    stored.command, stored.files, stored.exit_code, stored.body,
    files.reader, files.is_log, files.first_own_ordinal
from stored_lines as stored
inner join step_sources as files using (source_seq)
where stored.raw is not null and stored.kind <> 'blank';
