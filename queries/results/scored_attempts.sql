-- Which attempt is each lane's task, and which scorer has the best word on it?
-- One row per (round_id, lane_id, task_id).
-- scorer: the strongest with a valid outcome: check, then judge, then self.
-- attempt_key: the same wherever the attempt stands.
-- place_no: from 1 among those places. Valid ones come first, then later editions, then the order
-- of arrival.
-- is_repeat: an earlier of those places is in the same round and arm.
create or replace view scored_attempts as
with keyed as (
    select seq, round_id, lane_id, task_id, attempt_key, edition, has_own_id from keyed_results
    where is_current
    -- A judge's file does not say which run it judged.
    qualify row_number() over (
        partition by round_id, lane_id, task_id order by scorer = 'judge', scorer, seq
    ) = 1
),

best as (
    select round_id, arm, lane_id, task_id, scorer, is_valid from outcomes
    qualify row_number() over (
        partition by round_id, lane_id, task_id order by not is_valid, scorer
    ) = 1
),

placed as (
    select
        best.*,
        keyed.seq,
        keyed.attempt_key,
        keyed.has_own_id
        and keyed.seq = min(keyed.seq) over (partition by best.round_id, keyed.attempt_key)
            as is_named_by_key,
        row_number() over (
            partition by keyed.attempt_key
            order by best.is_valid desc, keyed.edition desc nulls last, keyed.seq asc
        ) as place_no
    from best
    inner join keyed using (round_id, lane_id, task_id)
)

select
    left(md5(concat_ws(
        chr(10), round_id, task_id, case when is_named_by_key then attempt_key else lane_id end
    )), 12) as attempt_id,
    round_id,
    arm,
    lane_id,
    task_id,
    scorer,
    is_valid,
    seq,
    attempt_key,
    place_no,
    place_no > min(place_no) over (partition by attempt_key, round_id, arm) as is_repeat
from placed;
