-- On which tasks does the judge's state differ from the lane's own?
-- One row per (round_id, lane_id, task_id).
-- Flag: note.
create or replace view judge_changed_state as
select
    claims.round_id,
    claims.lane_id,
    claims.task_id,
    'the lane said ' || claims.final_state || ', the judge ' || judged.final_state as detail,
    judged.source_path,
    judged.line_no
from claimed_results as claims
inner join outcomes as judged using (round_id, lane_id, task_id)
where judged.scorer = 'judge' and claims.final_state <> judged.final_state;
