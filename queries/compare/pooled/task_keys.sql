-- Which tasks of different rounds are one task, and in which family is it?
-- One row per (round_id, task_id).
-- One id is one task, except that each benchmark that names itself has ids of its own.
create or replace view task_keys as
with benchmarks as (
    select round_id, min(body ->> 'scope') as benchmark from current_facts
    where kind = 'lane_configured'
    group by round_id
),

keyed as (
    select
        round_id,
        tasks.task_id,
        concat_ws(': ', benchmarks.benchmark, tasks.task_id) as task_key,
        coalesce(benchmarks.benchmark || ': ', '') || tasks.family as family_key
    from tasks
    left join benchmarks using (round_id)
)

select round_id, task_id, task_key, min(family_key) over (partition by task_key) as family_key
from keyed;
