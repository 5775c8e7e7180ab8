-- Whose calls and tokens no longer count, because their results were replaced?
-- One row per (round_id, lane_id, task_id, source_path).
-- source_path: null if that holds for every file, as nothing is left in that lane and task.
-- A regrade leaves a run as it was, so it is the regrade's copy that does not count. Plain events
-- add up, so theirs go only if the file that replaced their result states tokens of its own.
create or replace view replaced_results as
with standing as (
    select round_id, lane_id, task_id, coalesce(original_path, source_path) as source_path
    from keyed_results
    where is_current
),

places as (
    select distinct round_id, lane_id, task_id from standing
),

restated as (
    select distinct standing.round_id, standing.lane_id, standing.task_id
    from standing
    inner join current_facts using (round_id, lane_id, task_id, source_path)
    where current_facts.kind = 'token_usage'
),

gone as (
    select round_id, stated_lane_id as lane_id, task_id, source_path, names_its_lanes
    from keyed_results
    where scorer <> 'judge' and (not is_current or original_path is not null)
)

select distinct
    gone.round_id,
    gone.lane_id,
    gone.task_id,
    case when places.lane_id is not null then gone.source_path end as source_path
from gone
left join places using (round_id, lane_id, task_id)
left join restated using (round_id, lane_id, task_id)
left join standing using (round_id, lane_id, task_id, source_path)
where
    standing.lane_id is null
    and (places.lane_id is null or gone.names_its_lanes or restated.lane_id is not null);
