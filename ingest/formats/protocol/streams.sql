-- What does each line of a stream say? Agents put the type and the time under several keys.
-- One row per line, in order.
with texts as (
    select try(decode(raw)) as line_text from stream_lines
),

objects as (
    select
        line_text,
        case
            when starts_with(line_text, '{') and not contains(line_text, '\ud') then line_text
            -- Drop a byte order mark. Output cut in the middle of an emoji leaves half a
            -- character, which would cost us the whole line.
            when regexp_matches(line_text, '^[\s\x{feff}]*\{')
                then regexp_replace(
                    ltrim(line_text, chr(65279)),
                    '(\\ud[89ab]..\\ud[c-f]..|\\\\)|\\ud[89a-f]..',
                    '\1',
                    'gi'
                )
        end as object_text
    from texts
),

parsed as (
    select
        line_text,
        object_text,
        try(json_transform(object_text, '{
            "schema": "varchar", "event_source": "varchar", "event_id": "varchar", "id": "varchar",
            "event_type": "varchar", "type": "varchar", "event": "varchar",
            "timestamp": "varchar", "created_at": "varchar", "ts": "varchar",
            "task_id": "varchar", "repo_id": "varchar", "proof_ref": "varchar",
            "m1nd_tool": "varchar", "command": "varchar", "exit_code": "bigint",
            "files": ["varchar"]
        }')) as said
    from objects
),

timed as (
    select
        object_text,
        said,
        case
            when said is not null then null
            when line_text is null then 'is not UTF-8 text; save it so'
            when regexp_full_match(line_text, '[\s\x{feff}]*') then 'blank'
            when json_valid(line_text) then 'is JSON, but not an object'
            else 'is not JSON'
        end as fault,
        coalesce(
            nullif(said['timestamp'], ''), nullif(said['created_at'], ''), said['ts']
        ) as time_text,
        -- DuckDB would also take words such as "infinity".
        case when time_text < ':' then try_cast(time_text as timestamptz) end as occurred_at
    from parsed
)

select
    case when fault = 'blank' then 'blank' else 'stream_event' end as kind,
    nullif(fault, 'blank') as problem,
    coalesce(nullif(said['event_type'], ''), nullif(said['type'], ''), said['event']) as event_type,
    case
        when said['event_type'] <> '' then 'event_type'
        when said['type'] <> '' then 'type'
        when said['event'] is not null then 'event'
    end as type_key,
    said['schema'] as event_schema,
    said['event_source'] as event_source,
    coalesce(said['event_id'], said['id']) as event_id,
    occurred_at,
    case when occurred_at is null then time_text end as unusual_time,
    nullif(said['task_id'], '') as task_id,
    nullif(said['repo_id'], '') as repo_id,
    case when said['m1nd_tool'] not in ('', '[]', '{}', 'false') then said['m1nd_tool'] end as tool,
    said['command'] as command,
    said['exit_code'] as exit_code,
    said['proof_ref'] as proof_ref,
    case
        when said['files'] is not null then said['files']
        when said is not null and regexp_matches(object_text, '"files": ?"[^"]')
            then list_filter([object_text ->> 'files'], lambda path: path is not null)
    end as files
from timed;
