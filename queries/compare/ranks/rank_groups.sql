-- Which arms are ranked together? Those that did the same tasks, unless a ranking replaces this.
-- One row per (arm).
create or replace view rank_groups as
with task_sets as (
    select arm, md5(array_to_string(list_sort(list(task_key)), '/')) as task_set from arm_tasks
    where task_scale is not null
    group by arm
)

select arm, dense_rank() over (order by task_set) as group_no from task_sets;
