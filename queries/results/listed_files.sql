-- Which files does each result list, and which file of the answer key is each?
-- One row per (seq, list_name, file_path).
-- repo_path: from the root of the repository, if the root can be found in the path.
-- expected_file: null if the key does not have it. Only an absolute path of unknown root is
-- matched by its ending, so `README.md` is not `docs/README.md`.
create or replace view listed_files as
with listed as (
    select
        results.seq,
        results.round_id,
        results.lane_id,
        results.task_id,
        tasks.repo_id,
        named_paths.list_name,
        named_paths.file_path,
        '/' || named_paths.file_path as slashed,
        '/' || results.lane_id || '/' || tasks.repo_id || '/' as lane_folder,
        '/' || tasks.repo_id || '/' as repo_folder,
        regexp_matches(named_paths.file_path, '^([A-Za-z]:|~|[.][.])?/') as is_absolute
    from latest_results as results
    inner join named_paths using (seq)
    inner join tasks using (round_id, task_id)
),

rooted as (
    select
        listed.*,
        case
            when own.folder is not null then own.folder
            when instr(listed.slashed, listed.lane_folder) > 0 then listed.lane_folder
            when listed.is_absolute and instr(listed.slashed, listed.repo_folder) > 0
                then listed.repo_folder
        end as root
    from listed
    left join workspaces as own
        on
            listed.round_id = own.round_id
            and listed.lane_id = own.lane_id
            and coalesce(listed.repo_id = own.repo_id, true)
            and instr(listed.slashed, own.folder) > 0
),

shortened as (
    select
        *,
        coalesce(substring(slashed, instr(slashed, root) + length(root)), file_path) as repo_path
    from rooted
)

select
    files.seq,
    files.round_id,
    files.lane_id,
    files.task_id,
    files.list_name,
    files.file_path,
    files.repo_path,
    wanted.expected_file
from shortened as files
left join key_files as wanted
    on
        files.round_id = wanted.round_id
        and files.task_id = wanted.task_id
        and (
            wanted.expected_file in (files.repo_path, files.file_path)
            or files.slashed = files.repo_folder || wanted.expected_file
            or (
                files.is_absolute
                and files.root is null
                and right(files.slashed, length(wanted.expected_file) + 1)
                = '/' || wanted.expected_file
            )
        )
qualify row_number() over (
    partition by files.seq, files.list_name, files.file_path
    order by length(wanted.expected_file) desc nulls last, files.repo_path asc
) = 1;
