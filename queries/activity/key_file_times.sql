-- How many seconds into its run did a lane first open a file of each task's answer key?
-- One row per (round_id, lane_id, task_id).
-- There is no row if it never did. The run starts when its harness says, else at its log's first
-- time. In a run of several tasks, each is timed from that one start.
-- time_to_key_file: null if the log has no times.
create or replace view key_file_times as
with repos as (
    select distinct round_id, '/' || repo_id || '/' as folder from tasks
),

-- A full path that names none of the round's repositories may be in any of them.
opened as (
    select
        files.seq, round_id, files.lane_id, files.task_id, files.occurred_at,
        '/' || files.file_path as slashed,
        regexp_matches(files.file_path, '^([A-Za-z]:|~|[$]\w+)?/')
        and count(*) filter (where contains(files.file_path, repos.folder)) = 0 as is_rootless
    from opened_files as files
    left join repos using (round_id)
    group by files.seq, round_id, files.lane_id, files.task_id, files.occurred_at, files.file_path
),

wanted as (
    select
        round_id, task_id, '/' || key_files.expected_file as slashed,
        '/' || tasks.repo_id || '/' || key_files.expected_file as in_repo
    from key_files
    inner join tasks using (round_id, task_id)
),

hits as (
    select
        opened.round_id, opened.lane_id, wanted.task_id, opened.occurred_at,
        coalesce(opened.task_id, '') as task_key
    from opened
    inner join wanted
        on opened.round_id = wanted.round_id and coalesce(opened.task_id = wanted.task_id, true)
    where
        opened.slashed = wanted.slashed
        or right(opened.slashed, length(wanted.in_repo)) = wanted.in_repo
        or (opened.is_rootless and right(opened.slashed, length(wanted.slashed)) = wanted.slashed)
),

logged as (
    select round_id, lane_id, coalesce(task_id, '') as task_key, epoch_us(min(first_at)) as first_us
    from log_runs
    group by round_id, lane_id, task_id
),

harnessed as (
    select
        round_id, lane_id, coalesce(task_id, '') as task_key, epoch_us(started_at) as start_us,
        epoch_us(started_at) + agent_seconds * 1000000 as end_us
    from finished_runs
),

-- A log whose times lie outside the run is on another clock.
starts as (
    select
        round_id, lane_id, task_key,
        case
            when logged.first_us between harnessed.start_us and harnessed.end_us
                then harnessed.start_us
            else logged.first_us
        end as start_us
    from logged
    left join harnessed using (round_id, lane_id, task_key)
)

select
    round_id, lane_id, hits.task_id,
    min(epoch_us(hits.occurred_at) - starts.start_us) / 1000000 as time_to_key_file
from hits
inner join starts using (round_id, lane_id, task_key)
group by round_id, lane_id, hits.task_id;
