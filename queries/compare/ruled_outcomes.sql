-- What is each outcome under the rule for errors?
-- One row per (round_id, lane_id, task_id, scorer).
create or replace view ruled_outcomes as
with ruled as (
    select
        outcomes.*,
        outcomes.is_error and error_rule.errors_fail as is_failed_by_rule,
        max(outcomes.max_score)
            over (partition by outcomes.round_id, outcomes.task_id, outcomes.scorer)
            as task_max
    from outcomes
    cross join error_rule
)

select
    round_id,
    lane_id,
    task_id,
    scorer,
    is_valid or is_failed_by_rule as is_valid,
    case when is_failed_by_rule then 0 else score end as score,
    case when is_failed_by_rule then coalesce(max_score, task_max) else max_score end as max_score,
    case when is_failed_by_rule then false else is_success end as is_success
from ruled;
