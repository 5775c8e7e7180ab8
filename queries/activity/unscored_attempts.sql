-- Which runs does the ledger know only from an agent's log, with no result?
-- One row per (round_id, lane_id, task_id).
-- first_id: the `attempt_id` of the first place that has the same run.
create or replace view unscored_attempts as
with scored_lanes as (
    select distinct round_id, lane_id from scored_attempts
),

scopes as (
    select log_files.round_id, log_files.lane_id, log_files.task_id, max(log_scopes.scope) as scope
    from log_files
    inner join log_scopes using (round_id, source_path)
    group by log_files.round_id, log_files.lane_id, log_files.task_id
),

alone as (
    select
        runs.round_id, runs.lane_id, runs.task_id, runs.seq,
        left(md5(concat_ws(chr(10), runs.round_id, runs.task_id, runs.lane_id)), 12) as attempt_id,
        coalesce(runs.run_key || '/' || scopes.scope, cast(runs.seq as varchar)) as attempt_key
    from logged_runs as runs
    inner join lanes using (round_id, lane_id)
    left join scored_lanes using (round_id, lane_id)
    left join scored_attempts as scored using (round_id, lane_id, task_id)
    left join scopes
        on
            runs.round_id = scopes.round_id
            and runs.lane_id = scopes.lane_id
            and runs.task_id is not distinct from scopes.task_id
    where
        not lanes.is_judge
        and scored.lane_id is null
        and (runs.task_id is not null or scored_lanes.lane_id is null)
)

select
    attempt_id, round_id, lane_id, task_id, seq,
    first_value(attempt_id) over (partition by attempt_key order by seq) as first_id
from alone;
