-- Which attempts belong to a run that ended in an error, or was stopped at its budget?
-- One row per (attempt_id).
-- That holds for every task of the run, unlike its exit code.
create or replace view stopped_attempts as
with tried as (
    select attempt_id, round_id, lane_id, task_id from scored_attempts
    union all
    select attempt_id, round_id, lane_id, task_id from unscored_attempts
)

select
    tried.attempt_id,
    case when count(runs.error) > 0 then 'error' else 'limit' end as ending
from tried
inner join finished_runs as runs
    on
        tried.round_id = runs.round_id
        and tried.lane_id = runs.lane_id
        and (runs.task_id is null or tried.task_id = runs.task_id)
where runs.error is not null or runs.is_over_budget
group by tried.attempt_id;
