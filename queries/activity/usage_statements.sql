-- Which statements of tokens and cost add up, with nothing counted twice?
-- One row per (seq).
-- A file's last running total stands for the whole file. Without one, each message counts once,
-- by its line with the most output. A log outranks `token_usage` events about the same task.
create or replace view usage_statements as
with stated as (
    select seq, round_id, lane_id, task_id, source_path, event_id, id_scope, body, true as is_logged
    from log_entries
    where kind = 'usage_seen'
    union all
    select
        seq, round_id, lane_id, task_id, source_path,
        null as event_id, null as id_scope, body, false as is_logged
    from current_facts
    where kind = 'token_usage'
),

typed as (
    select
        seq, round_id, lane_id, task_id, event_id, is_logged,
        case when event_id is null then source_path else id_scope end as id_scope,
        cast(body ->> 'input_tokens' as bigint) as input_tokens,
        cast(body ->> 'cached_input_tokens' as bigint) as cached_input_tokens,
        cast(body ->> 'output_tokens' as bigint) as output_tokens,
        cast(body ->> 'cost_usd' as double) as cost_usd,
        coalesce(cast(body ->> 'is_lower_bound' as boolean), false) as is_lower_bound,
        bool_or(is_logged) over (partition by round_id, lane_id, task_id) as has_log,
        bool_or(event_id is null) over (partition by round_id, lane_id, task_id, source_path)
            as has_total
    from stated
)

select
    seq, round_id, lane_id, task_id,
    input_tokens, cached_input_tokens, output_tokens, cost_usd, is_lower_bound
from typed
where is_logged = has_log and (event_id is null or not has_total)
qualify not is_logged or row_number() over (
    partition by round_id, lane_id, task_id, id_scope, event_id
    order by case when event_id is not null then output_tokens end desc nulls last, seq desc
) = 1;
