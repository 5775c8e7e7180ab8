-- What does each file show of each run in it?
-- One row per (seq).
-- pool: the run, or '' for all runs of a place where some file does not say which it is of.
-- part_no: one number for a file's rows of one pool.
-- is_open: a turn began, and nothing in the file accounts for it.
-- birth_no: of several runs that show one request or call, the lowest made it.
create or replace view log_runs as
with parsed as (
    select
        *,
        json_transform(body, '{
            "mark": "varchar", "ending": "varchar", "model": "varchar", "seconds": "double"
        }') as said
    from log_entries
),

stated as (
    select
        parsed.*, parsed.said.mark, parsed.said.seconds,
        parsed.said.ending as stated_ending,
        -- A sub-agent's messages have no ending, and may have another model.
        coalesce(case when parsed.said.ending is not null then parsed.said.model end, parsed.model)
            as named
    from parsed
),

gathered as (
    select
        round_id, lane_id, task_id, place, source_path, run_key, is_transcript,
        min(seq) as seq,
        min(distance) as distance,
        min(occurred_at) as first_at,
        max(occurred_at) as last_at,
        bool_or(is_heir) as is_heir,
        arg_min(named, seq) filter (where named is not null) as model,
        arg_max(stated_ending, seq) filter (where stated_ending is not null) as ending,
        sum(seconds) as stated_seconds,
        count(*) filter (where mark = 'started') as started_count,
        count(*) filter (where mark = 'ended') as ended_count,
        count(*) filter (where kind = 'call_seen') > 0 as has_calls,
        count(*) filter (where mark = 'unmetered') > 0 as is_unmetered,
        -- Turns with ids are metered request by request, so only the last can be missing.
        count(*) filter (where mark = 'started' and turn_key is null)
        > count(*) filter (where mark = 'ended')
        or coalesce(
            arg_max(mark, seq) filter (where mark in ('started', 'ended')) = 'started', false
        ) as is_open
    from stated
    group by round_id, lane_id, task_id, place, source_path, run_key, is_transcript
),

births as (
    select
        run_key,
        row_number() over (
            order by bool_or(is_heir), min(distance), min(first_at), max(last_at), run_key
        ) as birth_no
    from gathered
    where run_key is not null
    group by run_key
),

pooled as (
    select
        gathered.*,
        births.birth_no,
        case
            when bool_or(gathered.run_key is null) over same_sort then '' else gathered.run_key
        end as pool
    from gathered
    left join births on gathered.run_key = births.run_key
    window same_sort as (partition by gathered.place, gathered.is_transcript)
)

select *, min(seq) over (partition by place, source_path, pool) as part_no from pooled;
