-- How did each run of an agent end, as the harness saw it?
-- One row per (round_id, lane_id, task_id).
-- Public.
-- task_id: null where one run did all of the lane's tasks.
-- is_isolated: it could not see the key, the checks or other lanes.
-- check_count: the hidden checks of that run that gave a verdict.
create or replace view lane_runs as
with runs as (
    select round_id, lane_id, task_id, exit_code, source_path, line_no, body from current_facts
    where kind = 'lane_finished'
    qualify row_number() over (partition by round_id, lane_id, task_id order by seq desc) = 1
)

select
    runs.round_id,
    lanes.arm,
    runs.lane_id,
    runs.task_id,
    cast(runs.body ->> 'agent_seconds' as double) as agent_seconds,
    runs.exit_code,
    cast(runs.body ->> 'timed_out' as boolean) as timed_out,
    cast(runs.body ->> 'is_isolated' as boolean) as is_isolated,
    count(*) filter (where checks.final_state = 'success') as passed_count,
    count(*) filter (where checks.final_state in ('success', 'failed')) as check_count
from runs
left join lanes using (round_id, lane_id)
left join latest_results as checks
    on
        runs.round_id = checks.round_id
        and runs.lane_id = checks.lane_id
        and coalesce(runs.task_id = checks.task_id, true)
        and checks.scorer = 'check'
group by runs.round_id, lanes.arm, runs.lane_id, runs.task_id, runs.exit_code, runs.body;
