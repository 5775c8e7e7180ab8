-- How sure is the ratio of two arms' costs, and of their costs per success? Method M18.
-- One row per (arm, baseline).
-- The variances are those of the ratios' logarithms.
create or replace view cost_ratios as
with shares as (
    select
        arm,
        ranked_tasks.group_no,
        ranked_tasks.task_key,
        ranked_tasks.mean_cost / standing.mean_cost as cost_share,
        ranked_tasks.pass_count / nullif(ranked_tasks.decided_count * standing.pass_rate, 0)
            as pass_share,
        1 / nullif(standing.task_count * standing.attempt_count * pow(standing.pass_rate, 2), 0)
            as variance_floor
    from ranked_tasks
    inner join arm_standings as standing using (arm)
    where standing.mean_cost > 0
)

select
    a.arm,
    b.arm as baseline,
    var_samp(a.cost_share - b.cost_share) / count(*) as cost_variance,
    var_samp(a.cost_share - a.pass_share - b.cost_share + b.pass_share) / count(*)
    + max(a.variance_floor + b.variance_floor) as cost_per_success_variance
from shares as a
inner join shares as b on a.group_no = b.group_no and a.task_key = b.task_key and a.arm < b.arm
group by a.arm, b.arm;
