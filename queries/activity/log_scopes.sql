-- Which transcripts are known to be of separate runs, whatever ids they hold?
-- One row per (round_id, source_path).
-- scope: an id means one thing only among files with the same scope. It is the lane and task for
-- a run that our harness saw or that `--distinct` declares, else the source's id for the attempt.
create or replace view log_scopes as
with declared as (
    select round_id, lane_id from current_facts
    where kind = 'lane_finished'
    union
    select round_id, lane_id from current_sources
    where is_distinct
),

identified as (
    select round_id, lane_id, task_id, min(body ->> 'attempt_key') as attempt_key
    from current_facts
    where kind = 'attempt_seen'
    group by round_id, lane_id, task_id
)

select
    log_files.round_id,
    log_files.source_path,
    case
        when declared.lane_id is null then coalesce(identified.attempt_key, '')
        else concat_ws('/', log_files.round_id, log_files.lane_id, log_files.task_id)
    end as scope
from log_files
left join declared using (round_id, lane_id)
left join identified using (round_id, lane_id, task_id);
