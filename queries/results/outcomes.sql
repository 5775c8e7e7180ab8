-- How did each lane do on each task, by each scorer?
-- One row per (round_id, lane_id, task_id, scorer).
-- Public.
-- scorer: `self` (the agent), `judge` or `check` (a program).
-- is_success: the state is `success`; null if the scorer gave no state or invalidated the task.
-- is_valid: false if it must not enter a comparison. The score is still shown.
-- exclusion_reason: why it is not valid. A judge's exclusion holds for every scorer. So does
-- an error of the lane's run. A verdict on an earlier run, or by a judge that broke, is not valid.
-- is_error: it is not valid because the check or the infrastructure broke, not by a decision.
-- source_path, line_no: where the result stands.
create or replace view outcomes as
with judged as (
    select
        verdicts.*,
        lanes.arm,
        coalesce(
            verdicts.exclusion_reason,
            by_judge.exclusion_reason,
            case
                when lanes.arm is null then 'the lane has no arm'
                when verdicts.scorer = 'self' and not unreported.has_ended
                    then 'the result is still the template'
            end
        ) as reason
    from verdicts as verdicts
    left join lanes using (round_id, lane_id)
    left join unreported_lanes as unreported using (round_id, lane_id)
    left join verdicts as by_judge
        on
            verdicts.round_id = by_judge.round_id
            and verdicts.lane_id = by_judge.lane_id
            and verdicts.task_id = by_judge.task_id
            and by_judge.binds_other_scorers
    where not coalesce(lanes.is_judge, false)
)

select
    round_id,
    arm,
    lane_id,
    task_id,
    scorer,
    score,
    max_score,
    final_state,
    nullif(final_state, 'invalidated') = 'success' as is_success,
    reason is null as is_valid,
    reason as exclusion_reason,
    coalesce(reason like 'not measured: %', false) as is_error,
    source_path,
    line_no
from judged;
