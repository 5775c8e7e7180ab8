-- Which stored lines have text? A search narrows this, while the other views are worked out.
-- One row per (seq).
-- Large.
create or replace view written_lines as
select
    seq, source_seq, line_no, raw, kind, problem, lane_id, task_id, event_type, event_source, tool,
    command, files, exit_code, body
from stored_lines
where raw is not null and kind <> 'blank';
