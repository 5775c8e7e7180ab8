-- What did the checks find for each lane and task, and what kind of task was it?
-- One row per (round_id, lane_id, task_id).
create or replace view int_checked_tasks as
select
    outcomes.round_id,
    outcomes.arm,
    outcomes.lane_id,
    outcomes.task_id,
    tasks.category,
    tasks.difficulty,
    tasks.is_real_build,
    outcomes.is_valid,
    outcomes.is_success,
    outcomes.score,
    outcomes.max_score,
    stg_checks.timed_out,
    stg_checks.agent_seconds,
    int_results.seq
from outcomes
inner join tasks on outcomes.round_id = tasks.round_id and outcomes.task_id = tasks.task_id
inner join int_results
    on
        outcomes.round_id = int_results.round_id
        and outcomes.lane_id = int_results.lane_id
        and outcomes.task_id = int_results.task_id
        and outcomes.scorer = int_results.scorer
inner join stg_checks on int_results.seq = stg_checks.seq;
