-- What is each outcome under the rule for errors? A filtered report narrows this to its own.
-- One row per (round_id, lane_id, task_id, scorer).
-- is_error: true also where the rule makes it a valid failure.
create or replace view ruled_outcomes as
with ruled as (
    select
        outcomes.*,
        outcomes.is_error and outcomes.arm is not null and error_rule.errors_fail
            as is_failed_by_rule,
        max(outcomes.max_score)
            over (partition by outcomes.round_id, outcomes.task_id, outcomes.scorer)
            as task_max
    from outcomes
    cross join error_rule
)

select
    round_id,
    arm,
    lane_id,
    task_id,
    scorer,
    is_valid or is_failed_by_rule as is_valid,
    case when is_failed_by_rule then 0 else score end as score,
    case when is_failed_by_rule then coalesce(max_score, task_max) else max_score end as max_score,
    case when is_failed_by_rule then false else is_success end as is_success,
    case when is_failed_by_rule then 'failed' else final_state end as final_state,
    case when not is_failed_by_rule then exclusion_reason end as exclusion_reason,
    is_error,
    is_failed_by_rule
from ruled;
