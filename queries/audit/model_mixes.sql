-- Which models did an arm run on the tasks that it shares with another?
-- One row per (arm, other_arm, model).
-- surplus: how much larger the model's share is in the arm than in the other, as a mean over tasks.
-- Attempts whose model is unknown are left out.
create or replace view model_mixes as
with counted as (
    select
        round_id, task_id, arm, model,
        count(*) as attempt_count,
        count(*) / sum(count(*)) over (partition by round_id, task_id, arm) as part,
        min(seq) as seq
    from examined_attempts
    where model is not null and not is_repeat
    group by round_id, task_id, arm, model
),

known as (
    select distinct round_id, task_id, arm as other_arm from counted
),

compared as (
    select
        shared_tasks.*,
        count(*) over (partition by shared_tasks.arm, shared_tasks.other_arm) as task_count
    from shared_tasks
    inner join known using (round_id, task_id, other_arm)
    inner join known as own
        on
            shared_tasks.round_id = own.round_id
            and shared_tasks.task_id = own.task_id
            and shared_tasks.arm = own.other_arm
),

parts as (
    select
        compared.arm, compared.other_arm, counted.model,
        sum(counted.attempt_count) as attempt_count,
        sum(counted.part) / max(compared.task_count) as part,
        min(counted.seq) as seq
    from compared
    inner join counted using (round_id, task_id, arm)
    group by compared.arm, compared.other_arm, counted.model
)

select
    own.arm, own.other_arm, own.model, own.attempt_count, own.seq,
    round(own.part - coalesce(other.part, 0), 6) as surplus
from parts as own
left join parts as other
    on own.arm = other.other_arm and own.other_arm = other.arm and own.model = other.model;
