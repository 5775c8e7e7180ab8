-- What does the answer key give a result that lists findings, and has no score and no state?
-- One row per (seq).
-- A point for each expected finding that it matches. A task that a program checks keeps that score.
-- invalid_reason: why it measures nothing. A template is a zero only if its agent is known to
-- have run.
create or replace view finding_scores as
with bare as (
    select
        results.seq, results.round_id, results.lane_id, results.task_id,
        (results.body ->> 'findings_count') = '0' as is_empty
    from current_facts as results
    left join current_facts as checks
        on
            results.round_id = checks.round_id and results.task_id = checks.task_id
            and checks.kind = 'check_result'
    where
        results.kind = 'task_result' and contains(results.body, '"findings":')
        and coalesce(array_length(results.scores), 0) = 0 and checks.seq is null
        and coalesce(results.body ->> 'score', results.body ->> 'final_state') is null
),

idle as (
    select round_id, lane_id from current_facts
    where kind in ('lane_reported', 'lane_finished')
    group by round_id, lane_id
    having bool_and(coalesce((body ->> 'has_testimony') = 'false', false))
),

expected as (
    select round_id, task_id, count(*) as expected_count from key_findings
    group by round_id, task_id
),

matched as (
    select seq, count(distinct expected_id) as found_count from matched_findings
    group by seq
),

counted as (
    select
        bare.seq,
        expected.expected_count,
        coalesce(matched.found_count, 0) as found_count,
        case
            when expected.expected_count is null
                then 'unscorable without a key that has match_terms'
            when bare.is_empty and idle.lane_id is not null then 'the result is still the template'
        end as invalid_reason
    from bare
    left join idle using (round_id, lane_id)
    left join expected using (round_id, task_id)
    left join matched using (seq)
)

select
    seq,
    case when invalid_reason is null then found_count end as score,
    expected_count as max_score,
    case
        when invalid_reason is not null then null
        when found_count = expected_count then 'success'
        when found_count = 0 then 'failed'
        else 'partial'
    end as final_state,
    invalid_reason
from counted;
