-- Which event is the last patch of each patch task?
-- One row per (round_id, lane_id, task_id).
-- A patch that names no task belongs to each task that lists one of its files, and to each that
-- lists no file at all.
create or replace view int_last_patches as
with task_files as (
    select distinct seq, coalesce(expected_file, repo_path) as repo_path from int_listed_files
),

patches as (
    select seq, round_id, lane_id, task_id, code_files, source_path, line_no from int_patch_steps
    where step = 'patch'
),

owned as (
    select claims.task_id as owner_id, patches.*
    from int_claims as claims
    inner join patches
        on
            claims.round_id = patches.round_id
            and claims.lane_id = patches.lane_id
            and claims.task_id = patches.task_id
    where claims.is_patch
    union all
    select claims.task_id as owner_id, patches.*
    from int_claims as claims
    inner join patches on claims.round_id = patches.round_id and claims.lane_id = patches.lane_id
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
    round_id,
    lane_id,
    owner_id as task_id,
    max(seq) as seq,
    max(seq) filter (where task_id is not null) as named_seq,
    arg_max(source_path, seq) as source_path,
    arg_max(line_no, seq) as line_no
from owned
group by round_id, lane_id, owner_id;
