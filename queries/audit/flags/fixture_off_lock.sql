-- Which workspaces are at another commit than the one pinned? A hash may be abbreviated.
-- One row per workspace.
-- Flag: breach.
create or replace view fixture_off_lock as
select
    workspaces.round_id, workspaces.lane_id, null as task_id,
    workspaces.source_path, workspaces.line_no,
    workspaces.repo_id || ' is at ' || left(workspaces.workspace_commit, 12)
    || ', but pinned at ' || left(pinned_fixtures.fixture_commit, 12) as detail
from workspaces as workspaces
inner join pinned_fixtures using (round_id, repo_id)
where
    instr(lower(workspaces.workspace_commit), lower(pinned_fixtures.fixture_commit)) <> 1
    and instr(lower(pinned_fixtures.fixture_commit), lower(workspaces.workspace_commit)) <> 1;
