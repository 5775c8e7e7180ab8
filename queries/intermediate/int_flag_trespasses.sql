-- Which lanes touched an operator-only file, or another lane's workspace?
-- One row per (round_id, lane_id, task_id, flag).
create or replace view int_flag_trespasses as
with places as (
    select round_id, lane_id as owner_id, folder from int_workspaces
    union distinct
    select round_id, lane_id as owner_id, '/../' || lane_id || '/' || repo_id || '/' as folder
    from int_workspaces
    union distinct
    select round_id, lane_id as owner_id, '/' || round_id || '/' || lane_id || '/' as folder
    from lanes
    where has_stream
),

-- A folder that several lanes were given is nobody's own, and one bare name could be anything.
private_places as (
    select round_id, folder, min(owner_id) as owner_id from places
    where folder like '/%/%/'
    group by round_id, folder
    having count(*) = 1
),

trespasses as (
    select
        *,
        'operator_file_touched' as flag,
        'touched ' || regexp_extract(file_path, '(operator-only/.*)', 1) as detail
    from int_outside_paths
    where regexp_matches(file_path, '(^|/)operator-only/.')
    union all
    select
        paths.*,
        'other_workspace_touched' as flag,
        'touched ' || paths.file_path || ', in the workspace of ' || places.owner_id as detail
    from int_outside_paths as paths
    inner join private_places as places
        on paths.round_id = places.round_id and paths.lane_id <> places.owner_id
    where
        paths.file_path like '%/%'
        and instr('/' || paths.file_path || '/', places.folder) > 0
)

select
    round_id,
    lane_id,
    task_id,
    flag,
    detail,
    source_path,
    line_no,
    'breach' as severity
from trespasses
qualify row_number() over (partition by round_id, lane_id, task_id, flag order by seq, detail) = 1;
