-- What did each run spend, by the fullest of its transcripts?
-- One row per (seq, model).
-- Each kind of log counts a request at most once, so the one with the most tokens is the nearest
-- to the truth. But only a log that knows of a fork can leave out what the fork inherited.
-- A piece that is not counted has no figures. A lesser log still gives a cost that the best lacks.
create or replace view run_usage as
with logs as (
    select
        place, pool, log_format,
        min(distance) as distance,
        bool_or(is_heir) as is_heir,
        count(cost_usd) > 0 as has_cost,
        bool_or(is_open or (is_counted and is_lower_bound)) as is_lower_bound,
        sum(coalesce(input_tokens, 0) + coalesce(output_tokens, 0)) filter (where is_counted)
            as token_count
    from spent_pieces
    where is_transcript
    group by place, pool, log_format
),

gaps as (
    select place, pool, bool_or(is_unmetered) as is_unmetered from log_runs
    group by place, pool
),

ranked as (
    select
        logs.*, gaps.is_unmetered,
        row_number() over (
            partition by place, pool
            order by
                logs.is_heir desc, logs.token_count desc nulls last, logs.is_lower_bound asc,
                logs.distance desc, logs.log_format asc
        ) as log_no
    from logs
    inner join gaps using (place, pool)
),

believed as (
    select
        place, pool, log_format, log_no = 1 as is_best, is_lower_bound or is_unmetered as is_short
    from ranked
    qualify log_no in (1, min(case when has_cost then log_no end) over (partition by place, pool))
),

chosen as (
    select pieces.*, believed.is_short, believed.is_best and pieces.is_counted as has_tokens
    from spent_pieces as pieces
    inner join believed using (place, pool, log_format)
)

select
    seq, round_id, lane_id, task_id, run_key, log_format, spend_key, cost_usd,
    model, run_model,
    case when has_tokens then input_tokens end as input_tokens,
    case when has_tokens then cached_input_tokens end as cached_input_tokens,
    case when has_tokens then cache_write_tokens end as cache_write_tokens,
    case when has_tokens then output_tokens end as output_tokens,
    is_short as is_lower_bound
from chosen;
