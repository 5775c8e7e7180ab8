-- On which tasks do two arms meet? A comparison narrows this to the pairs with its baseline.
-- One row per (round_id, task_id, arm, other_arm).
-- Copies of an arm's attempts meet the other arm only once.
create or replace view shared_tasks as
with tried as (
    select round_id, task_id, arm, min(attempt_key) as attempt_key, min(place_no) as place_no
    from examined_attempts
    group by round_id, task_id, arm
),

met as (
    select
        own.round_id, own.task_id, own.arm, other.arm as other_arm,
        row_number() over (
            partition by own.arm, other.arm, own.attempt_key
            order by own.place_no + other.place_no, own.round_id
        ) as own_meeting_no,
        row_number() over (
            partition by own.arm, other.arm, other.attempt_key
            order by own.place_no + other.place_no, own.round_id
        ) as other_meeting_no
    from tried as own
    inner join tried as other using (round_id, task_id)
    where own.arm <> other.arm
)

select round_id, task_id, arm, other_arm from met
where own_meeting_no = 1 and other_meeting_no = 1;
