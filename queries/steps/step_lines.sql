-- Which stored lines may hold a step?
-- One row per (seq).
-- Large.
create or replace view step_lines as
select held.*, files.reader, files.is_log, files.first_own_ordinal from written_lines as held
inner join step_sources as files on held.source_seq = files.source_seq;
