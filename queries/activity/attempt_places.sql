-- Where does each attempt stand?
-- One row per (attempt_id).
-- is_alone: its lane has no other attempt, so steps that name no task are its own.
create or replace view attempt_places as
select *, count(*) over (partition by round_id, lane_id) = 1 as is_alone
from (
    select attempt_id, round_id, lane_id, task_id from scored_attempts
    union all
    select attempt_id, round_id, lane_id, task_id from unscored_attempts
) as tried;
