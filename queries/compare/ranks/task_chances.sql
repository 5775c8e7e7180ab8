-- If k of a task's trials are drawn, how likely is it that some pass, and that all do? Method M13.
-- One row per (arm, task_key).
-- Each chance is a product over the k draws. A task with fewer than k trials has no row.
create or replace view task_chances as
with draws as (
    select
        arm,
        task_key,
        count(*) over of_task as trial_count,
        sum(passed) over of_task as pass_count,
        row_number() over (partition by arm, task_key order by attempt_key) - 1 as drawn
    from ranked_trials
    where y is not null and passed is not null
    window of_task as (partition by arm, task_key)
),

odds as (
    select
        draws.arm,
        draws.task_key,
        draws.trial_count / try_rule.try_count as set_count,
        (draws.pass_count - draws.drawn) / (draws.trial_count - draws.drawn) as of_pass,
        1 - draws.pass_count / (draws.trial_count - draws.drawn) as of_failure
    from draws
    cross join try_rule
    where draws.drawn < try_rule.try_count and draws.trial_count >= try_rule.try_count
)

select
    arm,
    task_key,
    max(set_count) as set_count,
    case
        when min(of_failure) <= 0 then 1
        else round(1 - exp(sum(ln(case when of_failure > 0 then of_failure end))), 14)
    end as pass_at_k,
    case
        when min(of_pass) <= 0 then 0
        else round(exp(sum(ln(case when of_pass > 0 then of_pass end))), 14)
    end as pass_hat_k
from odds
group by arm, task_key;
