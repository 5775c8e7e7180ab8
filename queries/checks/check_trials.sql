-- What does a trial, one lane's pass over the tasks, add up to?
-- One row per lane and kind of build.
-- is_whole: it measured every task that its arm attempted.
create or replace view check_trials as
with numbered as (
    select
        *,
        dense_rank() over (partition by round_id, arm, is_real_build order by task_id) as task_no
    from checked_attempts
)

select
    round_id, arm, is_real_build,
    count(*) as task_count,
    bool_and(is_valid) and count(*) = max(max(task_no)) over arm_trials as is_whole,
    cast(count(*) filter (where is_success) as double) as passed_tasks,
    case when not bool_or(lacks_scale) then sum(score) / sum(max_score) end as score_rate,
    case when count(agent_seconds) = count(*) then sum(agent_seconds) end as seconds
from numbered
group by round_id, arm, is_real_build, lane_id
window arm_trials as (partition by round_id, arm, is_real_build);
