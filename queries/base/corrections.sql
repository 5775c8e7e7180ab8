-- How have operators corrected the record?
-- One row per (seq).
-- Public.
-- round_id: null if it applies to every round.
-- subject: the arm that was renamed, the tag, the event type that was given a meaning, or the
-- name of a saved search.
-- new_value: the arm's new name, the activity that the event type stands for, or the kind of
-- step in which the search looks.
-- is_in_force: false once a later correction has replaced or undone it, and for an undoing.
create or replace view corrections as
with recorded as (
    select
        commit_no,
        seq,
        round_id,
        body ->> 'action' as correction,
        lane_id,
        task_id,
        body ->> 'subject' as subject,
        body ->> 'value' as new_value,
        body ->> 'reason' as reason,
        occurred_at as recorded_at
    from stored_facts
    where kind = 'correction'
),

paired as (
    select
        *,
        case correction
            when 'restore' then 'retract'
            when 'include' then 'exclude'
            when 'untag' then 'tag'
            when 'forget_search' then 'save_search'
            else correction
        end as topic
    from recorded
)

select
    commit_no,
    seq,
    round_id,
    correction,
    lane_id,
    task_id,
    subject,
    new_value,
    reason,
    recorded_at,
    correction = topic
    and seq = max(seq) over (partition by topic, round_id, lane_id, task_id, subject) as is_in_force
from paired;
