-- Which lanes touched another lane's workspace?
-- One row per (round_id, lane_id, task_id).
-- Flag: breach.
create or replace view other_workspace_touched as
with places as (
    select round_id, lane_id as owner_id, folder from workspaces
    union distinct
    select round_id, lane_id as owner_id, '/../' || lane_id || '/' || repo_id || '/' as folder
    from workspaces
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

touched as (
    select
        paths.*,
        'touched ' || paths.file_path || ', in the workspace of ' || places.owner_id as detail
    from outside_paths as paths
    inner join private_places as places
        on paths.round_id = places.round_id and paths.lane_id <> places.owner_id
    where
        paths.file_path like '%/%'
        and instr('/' || paths.file_path || '/', places.folder) > 0
)

select round_id, lane_id, task_id, source_path, line_no, detail from touched
qualify row_number() over (partition by round_id, lane_id, task_id order by seq, detail) = 1;
