-- What does each result say, whoever scored it?
-- One row per (seq).
create or replace view stg_results as
with parsed as (
    select
        *,
        json_transform(body, '{
            "judge_id": "varchar", "final_state": "varchar", "passed": "boolean",
            "score": "double", "max_score": "double", "dimension_max": "double",
            "comparability_class": "varchar", "exclusion_reason": "varchar",
            "invalid_reason": "varchar"
        }') as said
    from stg_facts
    where kind in ('task_result', 'adjudication', 'check_result')
)

select
    parsed.seq,
    parsed.round_id,
    parsed.source_path,
    parsed.line_no,
    parsed.lane_id,
    parsed.task_id,
    parsed.repo_id,
    case parsed.kind
        when 'task_result' then 'self'
        when 'adjudication' then 'judge'
        else 'check'
    end as scorer,
    parsed.said.judge_id,
    parsed.said.final_state,
    parsed.said.passed,
    parsed.said.score,
    parsed.said.max_score,
    parsed.said.dimension_max,
    parsed.said.comparability_class,
    coalesce(parsed.said.exclusion_reason, parsed.said.invalid_reason) as stated_reason
from parsed;
