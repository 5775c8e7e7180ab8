-- Did the agent change a file, and run tests after the last change, or in the same command?
-- One row per (attempt_id).
-- Behaviour: tested after its last edit. Needs calls. More is better.
create or replace view tested_after_last_edit as
with dated as (
    select
        attempt_id, step_no, is_test,
        max(case when is_edit then step_no end) over (partition by attempt_id) as last_edit_no
    from deeds
)

select attempt_id, min(step_no) as step_no from dated
where is_test and step_no >= last_edit_no
group by attempt_id;
