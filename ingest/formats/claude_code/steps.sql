-- Which steps does each line of Claude Code's log hold?
-- One row per block of a message.
with parsed as (
    select
        seq, source_seq, line_no, line_text,
        try(json_transform(line_text, '{
            "type": "varchar", "uuid": "varchar", "isMeta": "boolean", "isSidechain": "boolean",
            "agentId": "varchar", "parent_tool_use_id": "varchar", "is_error": "boolean",
            "result": "varchar", "toolUseResult": {"agentId": "varchar"},
            "isApiErrorMessage": "boolean", "isCompactSummary": "boolean",
            "message": {
                "id": "varchar", "model": "varchar",
                "content": [{
                    "type": "varchar", "id": "varchar", "name": "varchar", "input": "varchar",
                    "text": "varchar", "thinking": "varchar",
                    "tool_use_id": "varchar", "content": "varchar"
                }]
            }
        }')) as said
    from own_lines
),

-- A prompt may be a bare text, and the program's own output is not JSON, nor is a line cut short.
sorted as (
    select
        seq, source_seq, line_no, said,
        case
            when said['type'] is null and not regexp_matches(line_text, '^[{].*[}]\s*$')
                then line_text
            when said['type'] = 'result' and said['is_error'] then said['result']
            when said['type'] in ('user', 'assistant') and said['message']['content'] is null
                then line_text ->> '$.message.content'
        end as bare_text,
        unnest(generate_series(1, greatest(array_length(said['message']['content']), 1))) as part_no
    from parsed
),

blocks as (
    select *, list_extract(said['message']['content'], cast(part_no as integer)) as block
    from sorted
),

named as (
    select
        *,
        case
            when block['type'] in ('tool_use', 'server_tool_use') then 'call'
            when ends_with(block['type'], 'tool_result') then 'result'
            when block['type'] = 'thinking' then 'thought'
            else 'message'
        end as kind,
        coalesce(block['id'], block['tool_use_id']) as call_id,
        coalesce(bare_text, block['text'], block['thinking'], block['content']) as text
    from blocks
)

select
    seq, part_no, source_seq, line_no, kind,
    case
        when kind = 'result' then 'tool'
        -- An answer that was interrupted is synthetic too, but is marked as no error.
        when
            said['message']['model'] = '<synthetic>'
            and (coalesce(said['isApiErrorMessage'], true) or text = 'No response requested.')
            then 'program'
        when said['type'] = 'assistant' then 'agent'
        -- Claude Code passes its own notices as the user's words.
        when
            said['isMeta'] or said['isCompactSummary'] or said['type'] = 'user' and regexp_matches(
                text, '^(<(task-notification|local-command|system-reminder)|\[Request interrupted)'
            )
            then 'system'
        when said['type'] = 'user' then 'user'
        else 'program'
    end as role,
    block['name'] as tool, call_id, text, block['input'] as arguments,
    kind || '/' || coalesce(
        call_id, said['uuid'] || '/' || part_no, said['message']['id'] || md5(text)
    ) as step_key,
    coalesce(
        said['parent_tool_use_id'],
        case when said['isSidechain'] then coalesce(said['agentId'], 'sidechain') end
    ) as agent_key,
    case
        when kind = 'call' then call_id
        when kind = 'result' then said['toolUseResult']['agentId']
    end as started_key
from named
where kind in ('call', 'result') or text <> ''
