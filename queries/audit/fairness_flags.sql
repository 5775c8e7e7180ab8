-- What makes a comparison of the examined lanes unfair? It costs less than the whole audit.
-- One row per finding of a flag whose header has a line `Fairness:`.
-- An attempt that an operator excluded enters no comparison, so its findings are left out.
create or replace view fairness_flags as
with excluded as (
    select distinct round_id, lane_id, task_id from latest_results
    where operator_reason is not null
)

select raised.* from raised_fairness_flags as raised
left join examined_lanes using (round_id, lane_id)
left join excluded using (round_id, lane_id, task_id)
where raised.lane_id is null or examined_lanes.lane_id is not null and excluded.lane_id is null;
