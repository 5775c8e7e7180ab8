-- Which attempt does a file say that a lane's task is?
-- One row per (round_id, source_path, lane_id, task_id).
-- attempt_key: for a regrade, that of the run which it grades, through up to two other regrades.
-- original_lane_id, original_path: for a regrade, where the round holds that run, if it does.
create or replace view stated_attempts as
with parsed as (
    select
        seq, round_id, source_path, lane_id, task_id,
        json_transform(body, '{
            "attempt_key": "varchar", "edition": "varchar", "edition_key": "varchar",
            "task_digest": "varchar", "ending": "varchar"
        }') as said
    from current_facts
    where kind = 'attempt_seen'
    qualify
        row_number() over (partition by round_id, source_path, lane_id, task_id order by seq desc)
        = 1
),

regrades as (
    select
        parsed.round_id,
        parsed.said.edition_key,
        min(parsed.said.attempt_key) as attempt_key
    from parsed
    where parsed.said.edition_key is not null
    group by parsed.round_id, parsed.said.edition_key
),

rooted as (
    select
        parsed.seq, parsed.round_id, parsed.source_path, parsed.lane_id, parsed.task_id,
        coalesce(twice.attempt_key, once.attempt_key, parsed.said.attempt_key) as attempt_key,
        parsed.said.edition,
        parsed.said.edition_key is not null as is_regrade,
        parsed.said.task_digest,
        parsed.said.ending
    from parsed
    left join regrades as once
        on parsed.round_id = once.round_id and parsed.said.attempt_key = once.edition_key
    left join regrades as twice
        on once.round_id = twice.round_id and once.attempt_key = twice.edition_key
),

originals as (
    select round_id, task_id, attempt_key, lane_id, source_path, ending from rooted
    where not is_regrade and attempt_key in (select regrades.attempt_key from regrades)
    qualify row_number() over (partition by round_id, task_id, attempt_key order by seq) = 1
)

select
    rooted.round_id, rooted.source_path, rooted.lane_id, rooted.task_id,
    rooted.attempt_key, rooted.edition, rooted.is_regrade, rooted.task_digest,
    coalesce(originals.ending, rooted.ending) as ending,
    originals.lane_id as original_lane_id,
    originals.source_path as original_path
from rooted
left join originals
    on
        rooted.is_regrade
        and rooted.round_id = originals.round_id
        and rooted.task_id = originals.task_id
        and rooted.attempt_key = originals.attempt_key;
