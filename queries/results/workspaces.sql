-- Where is each lane's checkout of a repository, and at which commit?
-- One row per (round_id, lane_id, repo_id).
-- folder: its path between slashes, so that it can be found inside a longer path.
create or replace view workspaces as
select
    current_facts.round_id,
    current_facts.lane_id,
    current_facts.repo_id,
    '/' || nullif(regexp_replace(named_paths.file_path, '^([.]*/)+|/$', '', 'g'), '') || '/'
        as folder,
    current_facts.body ->> 'commit' as workspace_commit,
    current_facts.source_path,
    current_facts.line_no
from current_facts
left join named_paths using (seq)
where current_facts.kind = 'workspace_prepared'
qualify row_number() over (
    partition by current_facts.round_id, current_facts.lane_id, current_facts.repo_id
    order by current_facts.seq desc
) = 1;
