-- Did one and the same call fail three times, with no file changed in between?
-- One row per (attempt_id).
-- Behaviour: repeated one failing call. Needs failures. Less is better.
create or replace view repeated_failing_call as
with dated as (
    select
        attempt_id, step_no, call_digest, is_failed,
        count(case when is_edit and is_failed is not true then 1 end)
            over (partition by attempt_id order by step_no) as edit_count
    from deeds
),

thirds as (
    select attempt_id, step_no from dated
    where is_failed
    qualify row_number() over (partition by attempt_id, edit_count, call_digest order by step_no) = 3
)

select attempt_id, min(step_no) as step_no from thirds
group by attempt_id;
