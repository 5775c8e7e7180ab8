-- What did the checks find for each lane and task, and what kind of task was it?
-- One row per (round_id, lane_id, task_id).
create or replace view checked_attempts as
select
    outcomes.round_id, outcomes.lane_id, outcomes.task_id, outcomes.arm,
    outcomes.score, outcomes.max_score, outcomes.is_success, outcomes.is_valid,
    tasks.category,
    tasks.difficulty,
    tasks.is_real_build,
    check_details.timed_out,
    check_details.agent_seconds,
    latest_results.seq
from counted_outcomes as outcomes
inner join tasks using (round_id, task_id)
inner join latest_results using (round_id, lane_id, task_id, scorer)
inner join check_details on latest_results.seq = check_details.seq;
