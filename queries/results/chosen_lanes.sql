-- Which lanes does a report cover, and how much of their work? Its filters narrow this.
-- One row per (round_id, lane_id).
-- chosen_count: those of its results that are on `chosen_tasks`.
create or replace view chosen_lanes as
with counted as (
    select
        results.round_id,
        results.lane_id,
        count(*) as result_count,
        count(chosen_tasks.task_id) as chosen_count
    from latest_results as results
    left join chosen_tasks using (round_id, task_id)
    group by results.round_id, results.lane_id
)

select
    lanes.round_id,
    lanes.lane_id,
    lanes.arm,
    lanes.model,
    lanes.is_judge,
    coalesce(counted.result_count, 0) as result_count,
    coalesce(counted.chosen_count, 0) as chosen_count
from lanes
left join counted using (round_id, lane_id);
