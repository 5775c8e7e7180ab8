-- How many of an arm's attempts at a task ended badly, or lack a value?
-- One row per (round_id, task_id, arm, mishap).
-- mishap: in words that follow "3 of 10 attempts". Only those that some attempt had are listed.
-- metric: the only one that it bears on; null if it bears on all.
-- attempt_count: those that it could have befallen. An error is not also a missing value.
-- seq: of the first result that it befell.
create or replace view mishaps as
with kinds as (
    select listed.kind, listed.mishap, listed.metric from (
        values
        ('error', 'ended in an error', null),
        ('timed_out', 'timed out', null),
        ('crashed', 'crashed', null),
        ('refused', 'ended in a refusal', null),
        ('limit', 'ran into a limit', null),
        ('cut_short', 'have a log that stops short', null),
        ('score', 'have no valid score', null),
        ('tokens', 'have an unknown number of tokens', 'tokens'),
        ('cost', 'have an unknown cost', 'cost')
    ) as listed (kind, mishap, metric)
),

marked as (
    select
        tried.round_id, tried.task_id, tried.arm, tried.seq, kinds.mishap, kinds.metric,
        case
            when kinds.kind <> 'error' and tried.ending = 'error' then null
            when kinds.kind = 'score' then not tried.has_score
            when kinds.kind = 'tokens' and tried.is_valid then not tried.has_tokens
            when kinds.kind = 'cost' and tried.is_valid then not tried.has_cost
            when kinds.metric is null then coalesce(tried.ending = kinds.kind, false)
        end as is_hit
    from examined_attempts as tried
    cross join kinds
    where not tried.is_repeat
),

counted as (
    select
        round_id, task_id, arm, mishap, metric,
        count(*) as attempt_count,
        count(*) filter (where is_hit) as hit_count,
        min(seq) filter (where is_hit) as seq
    from marked
    where is_hit is not null
    group by round_id, task_id, arm, mishap, metric
)

select * from counted
where mishap in (
    select seen.mishap from counted as seen
    group by seen.mishap
    having sum(seen.hit_count) between 1 and sum(seen.attempt_count) - 1
);
