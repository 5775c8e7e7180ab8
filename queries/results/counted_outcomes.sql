-- Which outcomes enter an arm's figures? An attempt that stands in several of its lanes does once.
-- One row per (round_id, lane_id, task_id, scorer).
create or replace view counted_outcomes as
select outcomes.* from outcomes
inner join scored_attempts using (round_id, lane_id, task_id)
where not scored_attempts.is_repeat;
