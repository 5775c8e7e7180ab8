-- Which tasks does a round have?
-- One row per (round_id, task_id).
-- Public.
-- payload_digest: changes when the task does; null if the round does not say.
-- fixture_commit: the commit of its repository, from the lock if there is one.
-- family: shared by tasks that tend to pass or fail together.
create or replace view tasks as
with best as (
    select
        coalesce(
            max(seq) filter (where kind = 'task_defined'),
            max(seq) filter (where kind = 'task_result'),
            max(seq)
        ) as seq
    from current_facts
    where kind in ('task_defined', 'task_result', 'check_result', 'adjudication')
    group by round_id, task_id
),

described as (
    select current_facts.round_id, current_facts.task_id, current_facts.repo_id, current_facts.body
    from current_facts
    inner join best using (seq)
)

select
    described.round_id,
    described.task_id,
    described.repo_id,
    described.body ->> 'mode' as task_mode,
    described.body ->> 'category' as category,
    described.body ->> 'difficulty' as difficulty,
    cast(described.body ->> 'requires_code_change' as boolean) as requires_code_change,
    coalesce(cast(described.body ->> 'is_real_build' as boolean), false) as is_real_build,
    described.body ->> 'payload_digest' as payload_digest,
    pinned_fixtures.fixture_commit,
    described.body ->> 'family' as family
from described
left join pinned_fixtures using (round_id, repo_id)
left join blind_aliases
    on described.round_id = blind_aliases.round_id and described.task_id = blind_aliases.alias_name
where blind_aliases.task_id is null;
