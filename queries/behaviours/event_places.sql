-- For which lanes and tasks are there events, and is there an attempt that they belong to?
-- One row per (round_id, lane_id, task_id).
-- is_owned: false while a lane or its task has no result, as when it crashed or is still running.
create or replace view event_places as
with counted as (
    select round_id, lane_id, task_id, count(*) as event_count from current_lines
    where kind in ('stream_event', 'tool_call') and problem is null
    group by round_id, lane_id, task_id
)

select
    counted.*,
    concat_ws(chr(10), round_id, lane_id, coalesce(counted.task_id, '')) in (
        select concat_ws(chr(10), owners.round_id, owners.lane_id, owners.task_key)
        from step_owners as owners
    ) as is_owned
from counted
inner join lanes using (round_id, lane_id)
where not lanes.is_judge;
