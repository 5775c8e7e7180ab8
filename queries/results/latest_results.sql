-- What is each scorer's latest word on a lane's task?
-- One row per (round_id, lane_id, task_id, scorer, judge_id).
-- is_blank: an adjudication that is still the empty template, and so no verdict.
-- operator_reason: why an operator excluded the lane, the task or both.
create or replace view latest_results as
with excluded as (
    select
        stated_results.seq,
        min(corrections.reason) as reason
    from stated_results
    inner join corrections
        on
            coalesce(stated_results.round_id = corrections.round_id, true)
            and coalesce(stated_results.lane_id = corrections.lane_id, true)
            and coalesce(stated_results.task_id = corrections.task_id, true)
    where corrections.correction = 'exclude' and corrections.is_in_force
    group by stated_results.seq
)

select
    results.seq,
    results.round_id,
    results.source_path,
    results.line_no,
    results.lane_id,
    results.task_id,
    results.scorer,
    results.judge_id,
    case
        when results.stated_reason is not null and results.scorer = 'check' then 'invalidated'
        when results.passed then 'success'
        when not results.passed then 'failed'
        else results.final_state
    end as final_state,
    coalesce(
        rubric.score,
        results.score,
        case when results.passed then coalesce(results.max_score, 1) end,
        case when not results.passed then 0 end
    ) as score,
    coalesce(
        results.max_score,
        rubric.max_score,
        case
            when coalesce(rubric.score, results.score) is null and results.passed is not null then 1
        end
    ) as max_score,
    coalesce(rubric.is_off_scale, results.score > results.max_score, false) as is_off_scale,
    results.scorer = 'judge'
    and results.final_state is null
    and coalesce(results.comparability_class = 'needs_review', false)
    and coalesce(rubric.score, results.score, 0) = 0 as is_blank,
    results.comparability_class,
    results.stated_reason,
    excluded.reason as operator_reason
from stated_results as results
inner join keyed_results on results.seq = keyed_results.seq and keyed_results.is_current
left join rubric_scores as rubric on results.seq = rubric.seq
left join excluded on results.seq = excluded.seq;
