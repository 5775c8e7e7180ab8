-- What is each figure of a ranking on each task?
-- One row per (arm, figure, task_key).
-- figure: `mean`; and if the arm tried every task k times, `pass_at_k` and `pass_hat_k`.
-- trial_count: for those two, how many sets of k trials there are.
-- flag_range: as in `pair_terms`.
create or replace view ranked_values as
with chances as (
    select
        ranked_tasks.*,
        task_chances.set_count, task_chances.pass_at_k, task_chances.pass_hat_k,
        count(task_chances.set_count) over of_arm = count(*) over of_arm as has_every_task
    from ranked_tasks
    left join task_chances using (arm, task_key)
    window of_arm as (partition by ranked_tasks.arm)
),

figures as (
    select unnest(['mean', 'pass_at_k', 'pass_hat_k']) as figure
)

select
    chances.group_no, chances.arm, figures.figure, chances.task_key, chances.family_key,
    case figures.figure
        when 'mean' then chances.mean_value
        when 'pass_at_k' then chances.pass_at_k
        else chances.pass_hat_k
    end as y,
    case when figures.figure = 'mean' then chances.trial_variance end as trial_variance,
    case when figures.figure = 'mean' then chances.trial_count else chances.set_count end
        as trial_count,
    chances.round_count,
    chances.task_round_count = chances.round_count as is_in_every_round,
    case
        when figures.figure <> 'mean' or rank_rule.metric = 'success' then 1
        when rank_rule.scorer in ('check', 'recorded') then greatest(chances.task_scale, 0)
        else 0
    end as flag_range
from chances
cross join figures
cross join rank_rule
where figures.figure = 'mean' or chances.has_every_task;
