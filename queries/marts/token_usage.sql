-- What did each lane spend on each task?
-- One row per (round_id, lane_id, task_id).
-- task_id: null for what was spent on the lane as a whole.
-- input_tokens: cached ones included. Every figure is null where the source does not say.
-- is_lower_bound: the log was cut short or holds placeholders, so the true figures may be higher.
create or replace view token_usage as
select
    int_spending.round_id,
    lanes.arm,
    int_spending.lane_id,
    int_spending.task_id,
    cast(sum(int_spending.input_tokens) as bigint) as input_tokens,
    cast(sum(int_spending.cached_input_tokens) as bigint) as cached_input_tokens,
    cast(sum(int_spending.output_tokens) as bigint) as output_tokens,
    sum(int_spending.cost_usd) as cost_usd,
    bool_or(int_spending.is_lower_bound) as is_lower_bound
from int_spending
left join lanes on int_spending.round_id = lanes.round_id and int_spending.lane_id = lanes.lane_id
group by int_spending.round_id, lanes.arm, int_spending.lane_id, int_spending.task_id;
