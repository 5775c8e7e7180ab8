-- To which attempts do the steps of a lane and task belong?
-- One row per (attempt_id, task_key).
-- task_key: the task that the steps name, or '' for those that name none.
create or replace view step_owners as
select attempt_id, round_id, lane_id, task_id as task_key, false as is_shared from attempt_places
where task_id is not null
union all
select attempt_id, round_id, lane_id, '' as task_key, not is_alone as is_shared
from attempt_places;
