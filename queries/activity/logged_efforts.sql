-- How many files did a lane open on each task, and how often did it search, by its logs?
-- One row per (round_id, lane_id, task_id).
-- A log of several tasks is spread evenly over them, which leaves the lane's mean exact. A task
-- whose logs show no call at all is unknown.
-- logged_files_opened: each file once. A relative path is the same file as a full one that ends
-- with it.
-- logged_searches: a `grep` that only filters what another command printed is none.
create or replace view logged_efforts as
with paths as (
    select distinct
        round_id, lane_id, coalesce(task_id, '') as task_key, file_path,
        regexp_extract(file_path, '[^/]*$', 0) as file_name
    from opened_files
),

repos as (
    select distinct round_id, repo_id from tasks
),

repeated as (
    select round_id, lane_id, task_key, short.file_path from paths as short
    inner join paths as longer using (round_id, lane_id, task_key, file_name)
    left join repos using (round_id)
    where
        longer.file_path = repos.repo_id || '/' || short.file_path
        or (
            regexp_matches(longer.file_path, '^([A-Za-z]:|~)?/')
            and right(longer.file_path, length(short.file_path) + 1) = '/' || short.file_path
        )
),

searching as (
    select seq, count(*) as search_count from call_commands
    where
        not is_piped
        and program_name in ('rg', 'grep', 'egrep', 'fgrep', 'git grep', 'ag', 'ack', 'find', 'fd')
    group by seq
),

seen as (
    select
        calls.round_id, calls.lane_id, coalesce(calls.task_id, '') as task_key, 0 as file_count,
        case
            when
                lower(calls.tool) in (
                    'grep', 'glob', 'grep_files', 'grep_search', 'file_search',
                    'search_file_content'
                ) then 1
            else coalesce(searching.search_count, 0)
        end as search_count
    from logged_calls as calls
    left join searching using (seq)
    union all
    select round_id, lane_id, task_key, 1 as file_count, 0 as search_count from paths
    left join repeated using (round_id, lane_id, task_key, file_path)
    where repeated.file_path is null
),

totals as (
    select
        round_id, lane_id, task_key,
        sum(file_count) as file_count, sum(search_count) as search_count
    from seen
    group by round_id, lane_id, task_key
),

attempted as (
    select round_id, lane_id, task_id, count(*) over (partition by round_id, lane_id) as task_count
    from outcomes
    group by round_id, lane_id, task_id
)

select
    attempted.round_id, attempted.lane_id, attempted.task_id,
    sum(totals.file_count / case when totals.task_key = '' then attempted.task_count else 1 end)
        as logged_files_opened,
    sum(totals.search_count / case when totals.task_key = '' then attempted.task_count else 1 end)
        as logged_searches
from attempted
inner join totals using (round_id, lane_id)
where totals.task_key in ('', attempted.task_id)
group by attempted.round_id, attempted.lane_id, attempted.task_id;
