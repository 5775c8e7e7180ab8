-- What does each arm's place in a ranking rest on, and what does a success cost it? Method M18.
-- One row per (arm).
-- Counts and means are over the tasks that the arm's group shares.
-- pass_rate, mean_cost: means over tasks. Null unless every trial has a state, or a cost.
create or replace view arm_standings as
with tried as (
    select arm, count(*) as tried_count from arm_tasks
    group by arm
),

summed as (
    select
        arm,
        group_no,
        count(*) as task_count,
        max(round_count) as round_count,
        case when min(task_scale) >= 0 then avg(task_scale) end as max_value,
        min(task_scale) <> max(task_scale) as has_several_scales,
        cast(sum(trial_count) as bigint) as attempt_count,
        cast(sum(excluded_count) as bigint) as excluded_count,
        cast(sum(unknown_count) as bigint) as unknown_count,
        cast(sum(trial_count - cost_count) as bigint) as unknown_cost_count,
        min(decided_count) as fewest_trials,
        case
            when sum(decided_count) = sum(trial_count)
                then avg(pass_count / nullif(decided_count, 0))
        end as pass_rate,
        case when sum(cost_count) = sum(trial_count) then avg(mean_cost) end as mean_cost
    from ranked_tasks
    group by group_no, arm
)

select
    summed.*,
    summed.mean_cost / nullif(summed.pass_rate, 0) as cost_per_success,
    tried.tried_count - summed.task_count as tasks_set_aside
from summed
inner join tried using (arm);
