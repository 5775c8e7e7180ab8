-- How many calls did each lane and task make that its arm has not counted elsewhere?
-- One row per (round_id, lane_id, task_id).
create or replace view arm_calls as
with placed as (
    select
        calls.seq, calls.round_id, calls.lane_id, calls.task_id, calls.is_failed, calls.call_key,
        calls.run_key, calls.log_kind, lanes.arm,
        concat_ws(chr(31), calls.round_id, calls.lane_id, calls.task_id) as place,
        count(*) over (partition by calls.round_id, calls.lane_id, calls.task_id, calls.run_key)
            as run_calls
    from logged_calls as calls
    left join lanes using (round_id, lane_id)
),

compared as (
    select
        round_id, lane_id, task_id, is_failed,
        row_number() over (partition by arm, call_key order by run_calls desc, seq asc) > 1
        or (
            run_key is not null and place <> first_value(place) over same_run
            and log_kind <> first_value(log_kind) over same_run
        ) as is_repeat
    from placed
    window same_run as (partition by arm, run_key order by run_calls desc, seq asc)
),

calls as (
    select round_id, lane_id, task_id, is_failed from compared
    where not is_repeat
    union all
    select round_id, lane_id, task_id, is_failed from tool_calls
    where basis = 'stream'
)

select
    round_id, lane_id, task_id,
    count(*) as call_count,
    sum(cast(is_failed as integer)) as failed_call_count
from calls
group by round_id, lane_id, task_id;
