-- Where is each lane's checkout of a repository, and at which commit?
-- One row per (round_id, lane_id, repo_id).
-- folder: its path between slashes, so that it can be found inside a longer path.
create or replace view int_workspaces as
select
    stg_facts.round_id,
    stg_facts.lane_id,
    stg_facts.repo_id,
    '/' || nullif(regexp_replace(int_paths.file_path, '^([.]*/)+|/$', '', 'g'), '') || '/'
        as folder,
    stg_facts.body ->> 'commit' as workspace_commit,
    stg_facts.source_path,
    stg_facts.line_no
from stg_facts
left join int_paths on stg_facts.seq = int_paths.seq
where stg_facts.kind = 'workspace_prepared'
qualify row_number() over (
    partition by stg_facts.round_id, stg_facts.lane_id, stg_facts.repo_id
    order by stg_facts.seq desc
) = 1;
