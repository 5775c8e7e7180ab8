-- For which attempts and logged runs does nothing state tokens or a cost?
-- One row per (round_id, lane_id, task_id).
create or replace view unmetered_runs as
select tried.round_id, tried.lane_id, tried.task_id
from (
    select round_id, lane_id, task_id from scored_attempts
    union
    select round_id, lane_id, task_id from logged_runs
) as tried
left join token_usage as metered
    on
        tried.round_id = metered.round_id
        and tried.lane_id = metered.lane_id
        and coalesce(tried.task_id = metered.task_id, true)
where metered.lane_id is null;
