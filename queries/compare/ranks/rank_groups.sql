-- Which arms are ranked together? All, unless a ranking finds that they share too few tasks.
-- One row per (arm).
create or replace view rank_groups as
select distinct arm, 1 as group_no from arm_tasks
where task_scale is not null;
