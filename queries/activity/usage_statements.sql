-- Which statements of tokens and cost add up, with nothing counted twice in a lane?
-- One row per (seq, part_model).
-- Each has only the figures for which its account is believed.
-- model: the request's, else the one that the run or the lane names, else the lane's arm.
-- needs_price: no stated cost covers its tokens. A cost that stands without tokens covers all of
-- its task's, or its lane's.
create or replace view usage_statements as
with believed as (
    select
        said.seq, said.round_id, said.lane_id, said.task_id, said.run_key, said.log_format,
        said.spend_key, said.run_model, said.account_no, best.is_lower_bound, best.cost_account,
        said.model as part_model,
        case when said.account_no = best.input_account then said.input_tokens end as input_tokens,
        case when said.account_no = best.cached_account then said.cached_input_tokens end
            as cached_input_tokens,
        case when said.account_no = best.written_account then said.cache_write_tokens end
            as cache_write_tokens,
        case when said.account_no = best.output_account then said.output_tokens end
            as output_tokens,
        case when said.account_no = best.cost_account then said.cost_usd end as cost_usd,
        said.account_no = best.cost_account and said.cost_usd is not null
        and coalesce(said.input_tokens, said.output_tokens) is null as is_bare_cost
    from usage_accounts as said
    inner join believed_accounts as best using (subject)
)

select
    believed.seq, believed.round_id, believed.lane_id, believed.task_id, believed.run_key,
    believed.log_format, believed.spend_key, believed.account_no, believed.part_model,
    coalesce(
        believed.part_model, believed.run_model, logged_runs.model, lanes.model, lanes.recorded_arm
    ) as model,
    believed.input_tokens, believed.cached_input_tokens, believed.cache_write_tokens,
    believed.output_tokens, believed.cost_usd, believed.is_lower_bound,
    believed.cost_usd is null
    and coalesce(
        believed.input_tokens, believed.output_tokens, believed.cached_input_tokens,
        believed.cache_write_tokens
    ) is not null
    and coalesce(believed.account_no = believed.cost_account, true)
    and bool_or(believed.is_bare_cost) over this_task is not true
    and bool_or(believed.is_bare_cost and believed.task_id is null) over this_lane is not true
        as needs_price
from believed
left join lanes using (round_id, lane_id)
left join logged_runs
    on
        believed.round_id = logged_runs.round_id
        and believed.lane_id = logged_runs.lane_id
        and believed.task_id is not distinct from logged_runs.task_id
window
    this_task as (partition by believed.round_id, believed.lane_id, believed.task_id),
    this_lane as (partition by believed.round_id, believed.lane_id);
