-- Which lanes do the fairness flags look at? A comparison narrows this to its own.
-- One row per (round_id, lane_id).
create or replace view examined_lanes as
select round_id, arm, lane_id from lanes
where arm is not null and not is_judge and exclusion_reason is null;
