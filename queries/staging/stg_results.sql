-- What does each result say, whoever scored it?
-- One row per (seq).
create or replace view stg_results as
select
    seq,
    round_id,
    source_path,
    line_no,
    lane_id,
    task_id,
    repo_id,
    case kind
        when 'task_result' then 'self'
        when 'adjudication' then 'judge'
        else 'check'
    end as scorer,
    body ->> 'judge_id' as judge_id,
    body ->> 'final_state' as final_state,
    cast(body ->> 'passed' as boolean) as passed,
    cast(body ->> 'score' as double) as score,
    cast(body ->> 'max_score' as double) as max_score,
    cast(body ->> 'dimension_max' as double) as dimension_max,
    body ->> 'comparability_class' as comparability_class,
    coalesce(body ->> 'exclusion_reason', body ->> 'invalid_reason') as stated_reason
from stg_facts
where kind in ('task_result', 'adjudication', 'check_result');
