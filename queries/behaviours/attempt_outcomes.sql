-- Whose is each attempt, and did it pass? Unlike `attempts`, this need not read any log.
-- One row per (attempt_id).
-- outcome: `passed`, `failed`, or `unscored` if it has no valid result that says which.
-- attempt_key, place_no: as in `scored_attempts`.
create or replace view attempt_outcomes as
select
    places.attempt_id, places.round_id, lanes.arm, places.lane_id, places.task_id, scored.scorer,
    ruled.score, ruled.max_score, ruled.final_state, ruled.is_valid, ruled.exclusion_reason,
    case
        when ruled.is_valid and ruled.is_success then 'passed'
        when ruled.is_valid and not ruled.is_success then 'failed'
        else 'unscored'
    end as outcome,
    coalesce(scored.attempt_key, unscored.first_id) as attempt_key,
    coalesce(scored.place_no, unscored.seq) as place_no
from attempt_places as places
left join lanes on places.round_id = lanes.round_id and places.lane_id = lanes.lane_id
left join scored_attempts as scored on places.attempt_id = scored.attempt_id
left join unscored_attempts as unscored on places.attempt_id = unscored.attempt_id
left join ruled_outcomes as ruled
    on
        scored.round_id = ruled.round_id and scored.lane_id = ruled.lane_id
        and scored.task_id = ruled.task_id and scored.scorer = ruled.scorer;
