-- Which version of its task did each valid attempt get?
-- One row per (seq, digest).
-- An attempt that states no digest has those that its own file defines, else those of its round.
-- benchmark: the scope within which one id is one task; empty if there is none.
create or replace view task_digests as
with defined as (
    select distinct round_id, task_id, source_path, body ->> 'payload_digest' as digest
    from current_facts
    where kind = 'task_defined' and (body ->> 'payload_digest') is not null
),

of_rounds as (
    select distinct round_id, task_id, digest from defined
)

select distinct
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
where attempts.is_valid and coalesce(results.task_digest, of_rounds.digest) is not null;
