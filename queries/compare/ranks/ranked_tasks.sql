-- Which tasks enter a ranking? Those that every arm of a group did, on one scale.
-- One row per (arm, task_key).
-- round_count: in how many rounds the arm tried any of them.
create or replace view ranked_tasks as
with sized as (
    select arm, group_no, count(*) over (partition by group_no) as group_size from rank_groups
),

counted as (
    select
        arm_tasks.*,
        sized.group_no,
        sized.group_size,
        count(*) over (partition by sized.group_no, arm_tasks.task_key, arm_tasks.task_scale)
            as sharing_count
    from arm_tasks
    inner join sized using (arm)
    where arm_tasks.task_scale is not null
),

common as (
    select * from counted
    where sharing_count = group_size
),

spans as (
    select arm, count(distinct ranked_trials.round_id) as round_count
    from ranked_trials
    inner join common using (arm, task_key)
    group by arm
)

select common.*, spans.round_count
from common
inner join spans using (arm);
