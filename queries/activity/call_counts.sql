-- How many calls did each lane make for each task?
-- One row per (round_id, lane_id, task_id).
-- task_id: null for calls that name none.
create or replace view call_counts as
select round_id, lane_id, task_id, count(*) as call_count from tool_calls
group by round_id, lane_id, task_id;
