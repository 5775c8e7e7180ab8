-- What was spent, piece by piece, by each kind of log of a run?
-- One row per (seq, model).
-- A piece is a request, or what a running total adds. One that a fork replays belongs to the run
-- that made it, if the round holds that run.
-- spend_key: the same wherever the piece stands.
-- is_counted: false for a request that a total includes. One of a process that was killed is left
-- out too if the run's totals have room for it, since a resumed process may have carried it over.
create or replace view spent_pieces as
with pieces as (
    select
        seq, model, spend_key, input_tokens, cached_input_tokens, cache_write_tokens,
        output_tokens, cost_usd, is_lower_bound, unexplained_input,
        false as is_covered, false as is_orphan
    from total_increments
    union all
    select
        seq, entries.model,
        concat_ws('/', entries.id_scope, entries.request_id, entries.input_tokens) as spend_key,
        entries.input_tokens, entries.cached_input_tokens, entries.cache_write_tokens,
        entries.output_tokens, entries.cost_usd, entries.is_lower_bound, null as unexplained_input,
        requests.is_covered, not requests.is_covered and not requests.is_after_totals as is_orphan
    from logged_requests as requests
    inner join usage_entries as entries using (seq)
),

owned as (
    select
        pieces.*, entries.round_id, entries.lane_id, entries.task_id, entries.place, entries.pool,
        entries.log_format, entries.distance, entries.is_transcript, entries.is_heir,
        entries.is_open, entries.run_model,
        entries.scope || '/' || entries.run_key as run_key,
        entries.birth_no > min(entries.birth_no)
            over (partition by entries.round_id, pieces.spend_key) as is_inherited,
        row_number() over (
            partition by entries.place, entries.log_format, pieces.spend_key, pieces.model
            order by
                entries.birth_no asc, pieces.is_covered desc, pieces.output_tokens desc nulls last,
                seq desc
        ) as copy_no
    from pieces
    inner join usage_entries as entries using (seq)
)

select
    seq, round_id, lane_id, task_id, place, pool, run_key, log_format, distance, is_transcript,
    is_heir, spend_key, model, run_model,
    input_tokens, cached_input_tokens, cache_write_tokens, output_tokens, cost_usd,
    is_lower_bound or is_open as is_lower_bound,
    is_open,
    not is_covered and not (
        is_orphan
        and coalesce(
            sum(case when is_orphan then input_tokens end) over one_log
            <= sum(unexplained_input) over one_log,
            false
        )
    ) as is_counted
from owned
where copy_no = 1 and is_inherited is not true
window one_log as (partition by place, pool, log_format);
