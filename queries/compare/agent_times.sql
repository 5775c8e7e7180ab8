-- How many seconds did the agent run on each task of a lane, by its check or else its harness?
-- One row per (round_id, lane_id, task_id).
-- A run that did several tasks is spread evenly over them, which leaves the lane's mean exact.
create or replace view agent_times as
with attempted as (
    select round_id, lane_id, task_id, count(*) over (partition by round_id, lane_id) as task_count
    from outcomes
    group by round_id, lane_id, task_id
),

checked as (
    select results.round_id, results.lane_id, results.task_id, details.agent_seconds
    from latest_results as results
    inner join check_details as details using (seq)
),

whole as (
    select round_id, lane_id, agent_seconds from finished_runs
    where task_id is null
)

select
    round_id, lane_id, task_id,
    coalesce(checked.agent_seconds, own.agent_seconds, whole.agent_seconds / attempted.task_count)
        as agent_time
from attempted
left join checked using (round_id, lane_id, task_id)
left join finished_runs as own using (round_id, lane_id, task_id)
left join whole using (round_id, lane_id);
