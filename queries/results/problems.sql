-- What in the current files was not understood, or does not fit its round?
-- One row per (seq).
-- Public.
create or replace view problems as
select seq, round_id, source_path, line_no, problem from current_facts
where problem is not null
union all
select seq, round_id, source_path, line_no, problem from current_lines
where problem is not null
union all
select seq, round_id, source_path, line_no, problem from result_problems;
