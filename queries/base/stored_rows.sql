-- What does the table hold, on both shelves?
-- One row per (seq).
-- Large.
create or replace view stored_rows as
select * from stored_facts
union all
select * from stored_lines;
