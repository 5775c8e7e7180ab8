-- What did the harness record of each lane's latest run?
-- One row per (round_id, lane_id, task_id).
-- task_id: null where one run did all of the lane's tasks.
create or replace view finished_runs as
with latest as (
    select seq, round_id, lane_id, task_id, exit_code, source_path, line_no, body from current_facts
    where kind = 'lane_finished'
    qualify row_number() over (partition by round_id, lane_id, task_id order by seq desc) = 1
)

select
    seq, round_id, lane_id, task_id, exit_code, source_path, line_no,
    body ->> 'run_id' as run_id,
    cast(body ->> 'started_at' as timestamp) as started_at,
    cast(body ->> 'agent_seconds' as double) as agent_seconds,
    cast(body ->> 'timed_out' as boolean) as timed_out,
    cast(body ->> 'is_isolated' as boolean) as is_isolated,
    body ->> 'error' as error,  -- noqa: RF04
    cast(body ->> 'is_over_budget' as boolean) as is_over_budget,
    body ->> 'model' as model,
    body ->> 'agent_command' as agent_command,
    body ->> 'agent_version' as agent_version
from latest;
