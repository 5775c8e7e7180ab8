-- What did each lane spend on each task?
-- One row per (round_id, lane_id, task_id).
-- Public.
-- task_id: null for what was spent on the lane as a whole.
-- input_tokens: cached ones included. Every figure is null where the source does not say.
-- is_lower_bound: the log was cut short or holds placeholders, so the true figures may be higher.
create or replace view token_usage as
select
    usage_statements.round_id,
    lanes.arm,
    usage_statements.lane_id,
    usage_statements.task_id,
    cast(sum(usage_statements.input_tokens) as bigint) as input_tokens,
    cast(sum(usage_statements.cached_input_tokens) as bigint) as cached_input_tokens,
    cast(sum(usage_statements.output_tokens) as bigint) as output_tokens,
    sum(usage_statements.cost_usd) as cost_usd,
    bool_or(usage_statements.is_lower_bound) as is_lower_bound
from usage_statements
left join lanes using (round_id, lane_id)
group by usage_statements.round_id, lanes.arm, usage_statements.lane_id, usage_statements.task_id;
