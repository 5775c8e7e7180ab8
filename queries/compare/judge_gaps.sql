-- How far is the judge from the agent's own score, where both are valid and on one scale?
-- One row per (round_id, lane_id, task_id).
create or replace view judge_gaps as
select
    own.round_id,
    own.arm,
    own.lane_id,
    own.task_id,
    own.score as self_score,
    judged.score as judge_score,
    judged.score - own.score as gap,
    own.max_score,
    own.is_success as self_success,
    judged.is_success as judge_success
from outcomes as own
inner join outcomes as judged using (round_id, lane_id, task_id)
where
    own.scorer = 'self' and own.is_valid and judged.scorer = 'judge' and judged.is_valid
    and own.max_score is not distinct from judged.max_score;
