-- Which outcomes enter an arm's figures? An attempt that stands in several of its lanes does once.
-- One row per (round_id, lane_id, task_id, scorer).
create or replace view counted_outcomes as
select outcomes.* from ruled_outcomes as outcomes
inner join scored_attempts as scored
    on
        outcomes.round_id = scored.round_id
        and outcomes.lane_id = scored.lane_id
        and outcomes.task_id = scored.task_id
where not scored.is_repeat;
