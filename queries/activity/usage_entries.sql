-- Which tokens do the logs state, for a request or as a running total?
-- One row per (seq).
-- request_id: null for a running total, or for one model's part of it.
-- total_line: the line of this total, or of the next one after this request; null if none follows.
-- counter: the totals in one file that can follow each other.
create or replace view usage_entries as
with typed as (
    select
        entries.seq, entries.round_id, entries.lane_id, entries.task_id, entries.place,
        entries.source_path, entries.line_no, entries.log_format, entries.distance,
        entries.is_transcript, entries.run_key, entries.turn_key, entries.is_heir,
        entries.start_no, entries.reset_no, entries.scope, entries.id_scope,
        runs.pool, runs.birth_no, runs.is_open,
        entries.event_id as request_id,
        entries.model as run_model,
        entries.body ->> 'model' as model,
        coalesce(entries.body ->> 'series', entries.lineage) as lineage,
        concat_ws('/', entries.place, entries.source_path, entries.log_format, runs.pool)
            as counter,
        cast(entries.body ->> 'input_tokens' as bigint) as input_tokens,
        cast(entries.body ->> 'cached_input_tokens' as bigint) as cached_input_tokens,
        cast(entries.body ->> 'cache_write_tokens' as bigint) as cache_write_tokens,
        cast(entries.body ->> 'output_tokens' as bigint) as output_tokens,
        cast(entries.body ->> 'cost_usd' as double) as cost_usd,
        coalesce(cast(entries.body ->> 'is_lower_bound' as boolean), false) as is_lower_bound,
        entries.body ->> 'total_id' as total_id,
        cast(entries.body ->> 'carries_on' as boolean) as carries_on,
        coalesce(cast(entries.body ->> 'is_continued' as boolean), false) as is_continued,
        cast(entries.body ->> 'own_input_tokens' as bigint) as own_input,
        cast(entries.body ->> 'own_cached_input_tokens' as bigint) as own_cached,
        cast(entries.body ->> 'own_cache_write_tokens' as bigint) as own_written,
        cast(entries.body ->> 'own_output_tokens' as bigint) as own_output
    from log_entries as entries
    inner join log_runs as runs
        on
            entries.place = runs.place
            and entries.source_path = runs.source_path
            and entries.run_key is not distinct from runs.run_key
    where entries.kind = 'usage_seen'
)

select
    *,
    min(case when request_id is null then line_no end)
        over (partition by counter order by seq desc) as total_line
from typed;
