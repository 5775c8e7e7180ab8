-- On which tasks does the judge's state differ from the lane's own?
-- One row per (round_id, lane_id, task_id).
create or replace view int_flag_changed_states as
select
    claims.round_id,
    claims.lane_id,
    claims.task_id,
    'judge_changed_state' as flag,
    'the lane said ' || claims.final_state || ', the judge ' || judged.final_state as detail,
    judged.source_path,
    judged.line_no,
    'note' as severity
from int_claims as claims
inner join outcomes as judged
    on
        claims.round_id = judged.round_id
        and claims.lane_id = judged.lane_id
        and claims.task_id = judged.task_id
where judged.scorer = 'judge' and claims.final_state <> judged.final_state;
