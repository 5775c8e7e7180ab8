-- How many calls, tokens and dollars did each arm spend?
-- One row per (round_id, arm).
-- Public.
-- lane_count: the lanes for which any of that is known.
-- is_lower_bound: some log was cut short or holds placeholders.
create or replace view arm_usage as
with spent as (
    select
        round_id, arm, lane_id, 1 as calls, cast(is_failed as integer) as failures,
        null as input_tokens, null as output_tokens, null as cost_usd, false as is_lower_bound
    from tool_calls
    union all
    select
        round_id, arm, lane_id, null as calls, null as failures,
        input_tokens, output_tokens, cost_usd, is_lower_bound
    from token_usage
)

select
    round_id,
    arm,
    count(distinct lane_id) as lane_count,
    cast(sum(calls) as bigint) as call_count,
    cast(sum(failures) as bigint) as failed_call_count,
    cast(sum(input_tokens) as bigint) as input_tokens,
    cast(sum(output_tokens) as bigint) as output_tokens,
    sum(cost_usd) as cost_usd,
    bool_or(is_lower_bound) as is_lower_bound
from spent
group by round_id, arm;
