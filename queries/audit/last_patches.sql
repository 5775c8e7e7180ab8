-- Which event is the last patch of each patch task?
-- One row per (round_id, lane_id, task_id).
-- A patch that names no task belongs to each task that lists one of its files, and to each that
-- lists no file at all.
create or replace view last_patches as
with task_files as (
    select distinct seq, coalesce(expected_file, repo_path) as repo_path from listed_files
),

patches as (
    select seq, round_id, lane_id, task_id, code_files, source_path, line_no from patch_steps
    where step = 'patch'
),

owned as (
    select claims.task_id as owner_id, patches.seq
    from claimed_results as claims
    inner join patches using (round_id, lane_id, task_id)
    where claims.is_patch
    union all
    select claims.task_id as owner_id, patches.seq
    from claimed_results as claims
    inner join patches using (round_id, lane_id)
    left join task_files on claims.seq = task_files.seq
    where
        claims.is_patch
        and patches.task_id is null
        and patches.code_files <> ''
        and coalesce(
            instr(
                '/' || replace(patches.code_files, chr(10), chr(10) || '/') || chr(10),
                '/' || task_files.repo_path || chr(10)
            ) > 0,
            true
        )
)

select
    patches.round_id,
    patches.lane_id,
    owned.owner_id as task_id,
    max(patches.seq) as seq,
    max(patches.seq) filter (where patches.task_id is not null) as named_seq,
    arg_max(patches.source_path, patches.seq) as source_path,
    arg_max(patches.line_no, patches.seq) as line_no
from owned
inner join patches using (seq)
group by patches.round_id, patches.lane_id, owned.owner_id;
