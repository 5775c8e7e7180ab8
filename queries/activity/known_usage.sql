-- Are an attempt's tokens and cost known, for it alone or for its lane as a whole?
-- One row per (round_id, lane_id, task_id).
-- An attempt that stands in several of an arm's lanes or rounds is listed once.
create or replace view known_usage as
with placed as (
    select round_id, arm, lane_id, task_id, attempt_key, place_no from scored_attempts
    union all
    select
        unscored.round_id, lanes.arm, unscored.lane_id, unscored.task_id,
        unscored.first_id as attempt_key, unscored.seq as place_no
    from unscored_attempts as unscored
    inner join lanes using (round_id, lane_id)
),

tried as (
    select round_id, arm, lane_id, task_id from placed
    qualify place_no = min(place_no) over (partition by attempt_key, arm)
)

select
    tried.round_id, tried.arm, tried.lane_id, tried.task_id,
    count(metered.input_tokens) > 0 as has_input,
    count(metered.output_tokens) > 0 as has_output,
    count(metered.cost_usd) > 0 as has_cost
from tried
left join token_usage as metered
    on
        tried.round_id = metered.round_id
        and tried.lane_id = metered.lane_id
        and coalesce(tried.task_id = metered.task_id, true)
group by tried.round_id, tried.arm, tried.lane_id, tried.task_id;
