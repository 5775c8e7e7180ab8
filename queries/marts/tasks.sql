-- Which tasks does a round have?
-- One row per (round_id, task_id).
-- payload_digest: changes when the task does; null if the round does not say.
-- fixture_commit: the commit of its repository, from the lock if there is one.
create or replace view tasks as
with best as (
    select
        coalesce(
            max(seq) filter (where kind = 'task_defined'),
            max(seq) filter (where kind = 'task_result'),
            max(seq)
        ) as seq
    from stg_facts
    where kind in ('task_defined', 'task_result', 'check_result', 'adjudication')
    group by round_id, task_id
),

described as (
    select stg_facts.round_id, stg_facts.task_id, stg_facts.repo_id, stg_facts.body
    from stg_facts
    inner join best on stg_facts.seq = best.seq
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
    stg_fixtures.fixture_commit
from described
left join stg_fixtures
    on described.round_id = stg_fixtures.round_id and described.repo_id = stg_fixtures.repo_id
left join stg_aliases
    on described.round_id = stg_aliases.round_id and described.task_id = stg_aliases.alias_name
where stg_aliases.task_id is null;
