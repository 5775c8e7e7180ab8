-- Where else does an attempt stand? For a copy, its first place; for that, its first copy.
-- One row per (round_id, lane_id, task_id).
-- Attempts that are excluded are left out.
-- log_path: its log, if it has no result.
-- A session that reads one round is given these rows by one that reads them all.
create or replace view attempt_twins as
with places as (
    select round_id, lane_id, task_id, attempt_key, place_no, null as log_path from scored_attempts
    where is_valid
    union all
    select
        unscored.round_id, unscored.lane_id, unscored.task_id, unscored.first_id as attempt_key,
        row_number() over (partition by unscored.first_id order by unscored.seq) as place_no,
        log_runs.source_path as log_path
    from unscored_attempts as unscored
    inner join log_runs on unscored.seq = log_runs.seq
)

select
    own.round_id, own.lane_id, own.task_id, own.log_path,
    own.place_no > 1 as is_copy,
    twin.round_id as twin_round_id,
    twin.lane_id as twin_lane_id
from places as own
inner join places as twin
    on
        own.attempt_key = twin.attempt_key
        and twin.place_no = case own.place_no when 1 then 2 else 1 end;
