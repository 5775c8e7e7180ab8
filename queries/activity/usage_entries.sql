-- Which tokens do the logs state, for a request or as a running total?
-- One row per (seq).
-- request_id: null for a running total, or for one model's part of it.
-- total_line: the line of this total, or of the next one after this request; null if none follows.
-- counter: the totals in one file that can follow each other.
create or replace view usage_entries as
with parsed as (
    select
        entries.seq, entries.round_id, entries.lane_id, entries.task_id, entries.place,
        entries.line_no, entries.source_path, entries.log_format, entries.distance,
        entries.is_transcript, entries.run_key, entries.turn_key, entries.is_heir,
        entries.start_no, entries.reset_no, entries.scope, entries.id_scope, entries.lineage,
        runs.pool, runs.birth_no, runs.is_open,
        entries.event_id as request_id,
        entries.model as run_model,
        runs.part_no || entries.log_format as counter,
        json_transform(entries.body, '{
            "model": "varchar", "input_tokens": "bigint", "cached_input_tokens": "bigint",
            "cache_write_tokens": "bigint", "output_tokens": "bigint", "cost_usd": "double",
            "is_lower_bound": "boolean", "total_id": "varchar", "series": "varchar",
            "carries_on": "boolean", "is_continued": "boolean", "own_input_tokens": "bigint",
            "own_cached_input_tokens": "bigint", "own_cache_write_tokens": "bigint",
            "own_output_tokens": "bigint"
        }') as said
    from log_entries as entries
    inner join log_runs as runs
        on
            entries.place = runs.place
            and entries.source_path = runs.source_path
            and entries.run_key is not distinct from runs.run_key
    where entries.kind = 'usage_seen'
)

select
    parsed.seq, parsed.round_id, parsed.lane_id, parsed.task_id, parsed.place, parsed.source_path,
    parsed.log_format, parsed.distance, parsed.is_transcript, parsed.run_key, parsed.turn_key,
    parsed.is_heir, parsed.start_no, parsed.reset_no, parsed.scope, parsed.id_scope, parsed.pool,
    parsed.birth_no, parsed.is_open, parsed.request_id, parsed.run_model, parsed.counter,
    parsed.said.model, parsed.said.input_tokens, parsed.said.cached_input_tokens,
    parsed.said.cache_write_tokens, parsed.said.output_tokens, parsed.said.cost_usd,
    parsed.said.total_id, parsed.said.carries_on,
    parsed.said.own_input_tokens as own_input,
    parsed.said.own_cached_input_tokens as own_cached,
    parsed.said.own_cache_write_tokens as own_written,
    parsed.said.own_output_tokens as own_output,
    coalesce(parsed.said.series, parsed.lineage) as lineage,
    coalesce(parsed.said.is_lower_bound, false) as is_lower_bound,
    coalesce(parsed.said.is_continued, false) as is_continued,
    min(case when parsed.request_id is null then parsed.line_no end)
        over (partition by parsed.counter order by parsed.seq desc) as total_line
from parsed;
