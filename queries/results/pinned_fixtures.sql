-- At which commit is each repository of a round pinned? A lock outranks the plan.
-- One row per (round_id, repo_id).
create or replace view pinned_fixtures as
select
    round_id,
    repo_id,
    body ->> 'commit' as fixture_commit,
    body ->> 'ecosystem' as ecosystem
from current_facts
where kind = 'fixture_pinned'
qualify row_number() over (
    partition by round_id, repo_id
    order by coalesce(body ->> 'is_lock', 'false') desc, seq desc
) = 1;
