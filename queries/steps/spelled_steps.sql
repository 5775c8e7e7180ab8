-- How does each step read?
-- One row per (seq, part_no).
-- Large.
-- text: a call gives its command, then a line for each other argument, such as `path: a.py`. An
-- event leaves out what only says whose it is. A result in several blocks gives them in a row.
create or replace view spelled_steps as
with parsed as (
    select
        *,
        map_entries(try(json_transform(arguments, '"map(varchar, varchar)"'))) as entries,
        case
            when kind = 'result' and starts_with(text, '[{')
                then try(json_transform(text, '[{"type": "varchar", "text": "varchar"}]'))
        end as blocks
    from found_steps
),

sorted as (
    select
        *,
        list_extract(list_filter(entries, lambda e: e['key'] in ('command', 'cmd')), 1)['value']
            as written,
        list_filter(
            entries,
            lambda e: e['value'] not in ('', '[]', '{}') and e['key'] not in ('command', 'cmd')
            and (is_log or e['key'] not in (
                'schema', 'round_id', 'lane_id', 'task_id', 'repo_id', 'event_source', 'event_id',
                'timestamp', 'created_at', 'occurred_at', 'ts'
            ))
        ) as details,
        array_length(blocks) = array_length(list_filter(
            blocks, lambda b: regexp_matches(b['type'], '^(input_|output_)?(text|image)$')
        )) as is_in_blocks
    from parsed
)

select
    seq, part_no, round_id, lane_id, task_id, kind, role, tool, source_path,
    case
        when is_in_blocks
            then array_to_string(list_transform(
                blocks, lambda b: coalesce(b['text'], '[' || b['type'] || ']')
            ), chr(10))
        when entries is null then coalesce(text, arguments, '')
        else concat_ws(
            chr(10),
            coalesce(
                case
                    when starts_with(written, '["')
                        then array_to_string(try(json_transform(written, '["varchar"]')), ' ')
                end,
                written
            ),
            nullif(array_to_string(
                list_transform(details, lambda e: e['key'] || ': ' || e['value']), chr(10)
            ), '')
        )
    end as text
from sorted;
