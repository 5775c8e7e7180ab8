-- Which tasks differ in their content between valid attempts?
-- One row per task of a benchmark.
-- Flag: doubt.
-- Fairness: The content of a task changed. --task and --round choose what is compared.
-- An attempt that states no digest has those that its own file defines, else those of its round.
-- A version is placed by its arms if the task is in one round, and otherwise by its rounds.
create or replace view task_changed as
with defined as (
    select distinct round_id, task_id, source_path, body ->> 'payload_digest' as digest
    from current_facts
    where kind = 'task_defined' and (body ->> 'payload_digest') is not null
),

of_rounds as (
    select distinct round_id, task_id, digest from defined
),

tried as (
    select
        attempts.round_id, attempts.task_id, attempts.arm, attempts.attempt_key, attempts.seq,
        coalesce(setups.benchmark, '') as benchmark,
        coalesce(results.task_digest, defined.digest, of_rounds.digest) as digest
    from examined_attempts as attempts
    inner join stated_results as results using (seq)
    left join result_setups as setups using (seq)
    left join defined
        on
            attempts.round_id = defined.round_id and attempts.task_id = defined.task_id
            and attempts.source_path = defined.source_path
    left join of_rounds
        on attempts.round_id = of_rounds.round_id and attempts.task_id = of_rounds.task_id
    where attempts.is_valid
),

placed as (
    select
        *,
        case
            when min(round_id) over task = max(round_id) over task then arm
            else 'round ' || round_id
        end as place
    from tried
    where digest is not null
    window task as (partition by benchmark, task_id)
),

versions as (
    select
        benchmark, task_id, min(seq) as seq,
        count(distinct attempt_key) || ' in ' || min(place) || case count(distinct place)
            when 1 then ''
            when 2 then ' and ' || max(place)
            else ' and ' || (count(distinct place) - 1) || ' more'
        end as held_by,
        row_number() over (partition by benchmark, task_id order by min(seq), digest) as version_no
    from placed
    group by benchmark, task_id, digest
),

changed as (
    select
        max(seq) as seq,
        'has ' || count(*) || ' versions (attempts at each: '
        || array_to_string(list_sort(list(held_by) filter (where version_no <= 4)), '; ')
        || case when count(*) > 4 then '; and more)' else ')' end as detail
    from versions
    group by benchmark, task_id
    having count(*) > 1
)

select
    example.round_id, null as lane_id, example.task_id, example.source_path, example.line_no,
    changed.detail
from changed
inner join examined_attempts as example using (seq);
