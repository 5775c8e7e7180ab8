-- How did each run of an agent end, as the harness saw it?
-- One row per (round_id, lane_id, task_id).
-- Public.
-- task_id: null where one run did all of the lane's tasks.
-- is_isolated: it could not see the key, the checks or other lanes.
-- check_count: the hidden checks of that run that gave a verdict.
-- error: why the run measures nothing, as when its provider was down. Its outcomes are invalid.
-- is_over_budget: it was stopped for what it had spent, which is its own failure.
-- agent_command, agent_version: the command line that started the agent, and its program's version.
create or replace view lane_runs as
select
    runs.round_id,
    lanes.arm,
    runs.lane_id,
    runs.task_id,
    runs.agent_seconds,
    runs.exit_code,
    runs.timed_out,
    runs.is_isolated,
    count(*) filter (where checks.final_state = 'success') as passed_count,
    count(*) filter (where checks.final_state in ('success', 'failed')) as check_count,
    runs.error,
    runs.is_over_budget,
    runs.model,
    runs.agent_command,
    runs.agent_version
from finished_runs as runs
left join lanes using (round_id, lane_id)
left join latest_results as checks
    on
        runs.round_id = checks.round_id
        and runs.lane_id = checks.lane_id
        and coalesce(runs.task_id = checks.task_id, true)
        and checks.scorer = 'check'
group by all;
