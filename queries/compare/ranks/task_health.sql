-- Which tasks tell little about the arms, or tell it unreliably?
-- One row per (task_key).
-- is_flaky: half or more of the arms that tried it twice both passed and failed it.
-- is_often_unmeasured: a quarter or more of its attempts are excluded or have no value.
-- A task is never or always solved only if it has two verdicts or more.
create or replace view task_health as
with summed as (
    select
        task_key,
        min(task_id) as task_id,
        cast(sum(trial_count + excluded_count + unknown_count) as bigint) as attempt_count,
        cast(sum(excluded_count + unknown_count) as bigint) as unmeasured_count,
        cast(sum(decided_count) as bigint) as decided_count,
        cast(sum(pass_count) as bigint) as pass_count,
        count(*) filter (where decided_count > 1) as repeating_arm_count,
        count(*) filter (where pass_count between 1 and decided_count - 1) as flaky_arm_count
    from arm_tasks
    group by task_key
)

select
    *,
    flaky_arm_count > 0 and 2 * flaky_arm_count >= repeating_arm_count as is_flaky,
    decided_count > 1 and pass_count = 0 as is_never_solved,
    decided_count > 1 and pass_count = decided_count as is_always_solved,
    4 * unmeasured_count >= attempt_count as is_often_unmeasured
from summed;
