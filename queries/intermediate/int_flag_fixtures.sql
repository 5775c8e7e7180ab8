-- Which workspaces are at another commit than the one pinned? A hash may be abbreviated.
-- One row per workspace.
create or replace view int_flag_fixtures as
select
    workspaces.round_id,
    workspaces.lane_id,
    cast(null as varchar) as task_id,
    'fixture_off_lock' as flag,
    workspaces.repo_id || ' is at ' || left(workspaces.workspace_commit, 12)
    || ', but pinned at ' || left(stg_fixtures.fixture_commit, 12) as detail,
    workspaces.source_path,
    workspaces.line_no,
    'breach' as severity
from int_workspaces as workspaces
inner join stg_fixtures
    on workspaces.round_id = stg_fixtures.round_id and workspaces.repo_id = stg_fixtures.repo_id
where
    instr(lower(workspaces.workspace_commit), lower(stg_fixtures.fixture_commit)) <> 1
    and instr(lower(stg_fixtures.fixture_commit), lower(workspaces.workspace_commit)) <> 1;
