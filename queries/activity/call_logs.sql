-- Which files are believed about a run's calls?
-- One row per (seq).
-- Logs that share ids complete each other. Of the others, the kind with the most turns counts,
-- then the nearest to the agent. A harness's account counts only where no transcript has calls.
create or replace view call_logs as
with sorts as (
    select
        log_runs.seq, log_runs.place, log_runs.source_path, log_runs.run_key, log_runs.pool,
        log_runs.round_id, log_runs.lane_id, log_runs.birth_no, log_runs.is_transcript,
        log_runs.distance,
        sum(log_runs.started_count) over same_sort as started_count,
        sum(log_runs.ended_count) over same_sort as ended_count,
        bool_or(log_runs.is_transcript) over (partition by log_runs.place) as has_transcript
    from log_runs
    where log_runs.has_calls
    window same_sort as (partition by log_runs.place, log_runs.pool, log_runs.distance)
)

select
    seq, round_id, lane_id, place, source_path, run_key, birth_no,
    distance = first_value(distance) over (
        partition by place, pool order by started_count desc, ended_count desc, distance asc
    ) as is_best
from sorts
where is_transcript = has_transcript;
