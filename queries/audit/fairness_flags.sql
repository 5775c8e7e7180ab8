-- What makes a comparison of the examined lanes unfair? It costs less than the whole audit.
-- One row per finding of a flag whose header has a line `Fairness:`.
create or replace view fairness_flags as
select raised.* from raised_fairness_flags as raised
left join examined_lanes using (round_id, lane_id)
where raised.lane_id is null or examined_lanes.lane_id is not null;
