-- Which lines of streams count?
-- One row per (seq).
-- Large.
create or replace view current_lines as
select stored_lines.* from stored_lines
inner join current_sources on stored_lines.source_seq = current_sources.seq;
