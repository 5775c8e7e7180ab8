-- Who gives an account of what a lane spent on a task?
-- One row per (seq, model).
-- account_no: 0 for the agent's own transcripts, then other logs by distance, then events.
-- subject: the place, or the whole lane if a transcript that names no task covers all its tasks.
-- lacks_agents: the transcripts start more sub-agents than there are logs of.
create or replace view usage_accounts as
with stated as (
    select
        seq, round_id, lane_id, task_id, 0 as account_no, run_key, log_format, spend_key,
        model, run_model, input_tokens, cached_input_tokens, cache_write_tokens, output_tokens,
        cost_usd, is_lower_bound
    from run_usage
    union all
    select
        seq, round_id, lane_id, task_id, distance as account_no, run_key, log_format, spend_key,
        model, run_model, input_tokens, cached_input_tokens, cache_write_tokens, output_tokens,
        cost_usd, is_lower_bound
    from spent_pieces
    where is_counted and not is_transcript
    union all
    select
        seq, round_id, lane_id, task_id, 99 as account_no, null as run_key, null as log_format,
        null as spend_key, null as model, null as run_model,
        cast(body ->> 'input_tokens' as bigint) as input_tokens,
        cast(body ->> 'cached_input_tokens' as bigint) as cached_input_tokens,
        cast(body ->> 'cache_write_tokens' as bigint) as cache_write_tokens,
        cast(body ->> 'output_tokens' as bigint) as output_tokens,
        cast(body ->> 'cost_usd' as double) as cost_usd,
        false as is_lower_bound
    from logged_rows
    where kind = 'token_usage'
),

subagents as (
    select round_id, lane_id, task_id, 1 as balance from logged_spawns
    where starts_agent and is_failed is not true
    union all
    select round_id, lane_id, task_id, -count(distinct run_key) as balance from log_files
    where is_spawned
    group by round_id, lane_id, task_id
),

lacking as (
    select round_id, lane_id, task_id from subagents
    group by round_id, lane_id, task_id
    having sum(balance) > 0
)

select
    stated.*,
    stated.account_no = 0 and lacking.lane_id is not null as lacks_agents,
    concat_ws(
        chr(31), stated.round_id, stated.lane_id,
        case
            when not bool_or(stated.account_no = 0 and stated.task_id is null) over whole_lane
                then stated.task_id
        end
    ) as subject
from stated
left join lacking
    on
        stated.round_id = lacking.round_id
        and stated.lane_id = lacking.lane_id
        and stated.task_id is not distinct from lacking.task_id
window whole_lane as (partition by stated.round_id, stated.lane_id);
