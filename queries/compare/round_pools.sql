-- How much wider is a claim about new tasks, when rounds reuse theirs? The last part of M4.
-- One row per (scorer, metric, arm, baseline, max_value).
-- new_task_variance: what to add, from the tasks common to all rounds.
-- set_count, set_difference, set_variance: M4 with each set of tasks taken as one round.
create or replace view round_pools as
with numbered as (
    select
        *,
        dense_rank() over (order by scorer, metric, arm, baseline, max_value) as pool_id,
        count(*) over (partition by scorer, metric, arm, baseline, max_value) as round_count
    from pair_terms
    where scenario = 'observed'
),

paired as (
    select
        numbered.pool_id,
        numbered.round_id,
        numbered.round_count,
        tasks_of_pair.task_id,
        tasks_of_pair.difference
    from numbered
    inner join task_differences as tasks_of_pair using (pair_id)
),

common as (
    select pool_id, round_id, round_count, task_id, difference from paired
    qualify count(*) over (partition by pool_id, task_id) = round_count
),

centred as (
    select
        *,
        avg(difference) over (partition by pool_id, task_id) as task_mean,
        avg(difference) over (partition by pool_id, round_id)
        - avg(difference) over (partition by pool_id) as round_effect
    from common
),

widening as (
    select
        pool_id,
        count(distinct task_id) as common_task_count,
        var_pop(task_mean) / nullif(count(distinct task_id) - 1, 0)
        - avg(pow(difference - task_mean - round_effect, 2))
        / nullif((round_count - 1) * (count(distinct task_id) - 1), 0) as excess
    from centred
    group by pool_id, round_count
),

per_set as (
    select
        pool_id, scorer, metric, arm, baseline, max_value,
        avg(difference) as difference,
        avg(variance_floor) as variance_floor
    from numbered
    group by pool_id, scorer, metric, arm, baseline, max_value, task_set
)

select
    per_set.scorer,
    per_set.metric,
    per_set.arm,
    per_set.baseline,
    per_set.max_value,
    widening.common_task_count,
    case when widening.excess < 0 then 0 else widening.excess end as new_task_variance,
    count(*) as set_count,
    avg(per_set.difference) as set_difference,
    greatest(var_samp(per_set.difference), avg(per_set.variance_floor)) as set_variance
from per_set
left join widening using (pool_id)
group by all;
