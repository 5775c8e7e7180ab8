-- What does each scorer conclude about a lane's task?
-- One row per (round_id, lane_id, task_id, scorer).
-- Several judges: the score is their mean, the state is their median with a tie going to the
-- worse, and one judge's exclusion is enough. A void verdict shows only where there is no other.
-- exclusion_reason: a run that ended in an error measured nothing, whatever a scorer made of it.
create or replace view verdicts as
with weighed as (
    select
        results.*,
        void_verdicts.reason as void_reason,
        broken.error as run_error,
        count(*) over this_task > count(void_verdicts.seq) over this_task as has_sound_verdict
    from latest_results as results
    left join void_verdicts on results.seq = void_verdicts.seq
    left join finished_runs as broken
        on
            results.round_id = broken.round_id
            and results.lane_id = broken.lane_id
            and coalesce(results.task_id = broken.task_id, true)
            and broken.error is not null
    where not results.is_blank
    window this_task as (
        partition by results.round_id, results.lane_id, results.task_id, results.scorer
    )
),

combined as (
    select
        round_id,
        lane_id,
        task_id,
        scorer,
        avg(score) as score,
        max(max_score) as max_score,
        floor(median(
            case final_state when 'success' then 2 when 'partial' then 1 when 'failed' then 0 end
        )) as state_rank,
        bool_or(final_state = 'invalidated') as is_invalidated,
        bool_or(comparability_class = 'excluded') as is_excluded,
        bool_or(is_off_scale) or min(max_score) <> max(max_score) as is_off_scale,
        min(stated_reason) as stated_reason,
        min(operator_reason) as operator_reason,
        min(run_error) as run_error,
        min(void_reason) as void_reason,
        min(seq) as seq,
        arg_min(source_path, seq) as source_path,
        arg_min(line_no, seq) as line_no
    from weighed
    where void_reason is null or not has_sound_verdict
    group by round_id, lane_id, task_id, scorer
)

select
    round_id,
    lane_id,
    task_id,
    scorer,
    score,
    max_score,
    case
        when is_invalidated then 'invalidated'
        when state_rank = 2 then 'success'
        when state_rank = 1 then 'partial'
        when state_rank = 0 then 'failed'
    end as final_state,
    case
        when operator_reason is not null then 'excluded by the operator: ' || operator_reason
        when run_error is not null then 'not measured: ' || run_error
        when void_reason is not null then void_reason
        when is_invalidated and scorer = 'check' then 'not measured: ' || stated_reason
        when is_invalidated and scorer = 'self' then 'invalidated by the lane'
        when is_invalidated or is_excluded
            then 'excluded by the judge' || coalesce(': ' || stated_reason, '')
        when is_off_scale then 'scored outside the scale'
        when score is null and state_rank is null then 'has no score and no state'
    end as exclusion_reason,
    scorer = 'judge' and void_reason is null and (is_invalidated or is_excluded)
        as binds_other_scorers,
    seq,
    source_path,
    line_no
from combined;
