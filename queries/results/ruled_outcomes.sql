-- What is each outcome under the rule for errors? A filtered report narrows this to its own.
-- One row per (round_id, lane_id, task_id, scorer).
-- is_error: true also where the rule makes it a valid failure.
-- max_score: such a failure that states none takes its task's, or else the one scale of its round,
-- so that it is not dropped for being on another. Here -1 stands for results that have none.
create or replace view ruled_outcomes as
with ruled as (
    select
        outcomes.*,
        outcomes.is_error and outcomes.arm is not null and error_rule.errors_fail
            as is_failed_by_rule,
        coalesce(outcomes.max_score, case when outcomes.is_valid then -1 end) as own_top
    from outcomes
    cross join error_rule
),

scaled as (
    select
        *,
        coalesce(
            max(own_top) over (partition by scorer, task_id, round_id),
            max(own_top) over (partition by scorer, task_id),
            case
                when min(own_top) over of_round = max(own_top) over of_round
                    then max(own_top) over of_round
            end
        ) as nearest_top
    from ruled
    window of_round as (partition by scorer, round_id)
)

select
    round_id,
    arm,
    lane_id,
    task_id,
    scorer,
    is_valid or is_failed_by_rule as is_valid,
    case when is_failed_by_rule then 0 else score end as score,
    coalesce(max_score, case when is_failed_by_rule then nullif(nearest_top, -1) end) as max_score,
    case when is_failed_by_rule then false else is_success end as is_success,
    case when is_failed_by_rule then 'failed' else final_state end as final_state,
    case when not is_failed_by_rule then exclusion_reason end as exclusion_reason,
    is_error,
    is_failed_by_rule
from scaled;
