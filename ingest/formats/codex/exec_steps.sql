-- Which steps does each line of `codex exec --json` hold? A finished call holds its result too.
-- One row per step.
with parsed as (
    select
        seq, source_seq, line_no, line_text,
        try(json_transform(line_text, '{
            "type": "varchar", "message": "varchar", "error": {"message": "varchar"},
            "item": {
                "id": "varchar", "type": "varchar", "text": "varchar", "message": "varchar",
                "command": "varchar", "aggregated_output": "varchar", "query": "varchar",
                "changes": "varchar", "server": "varchar", "tool": "varchar", "prompt": "varchar",
                "arguments": "varchar", "result": {"content": "varchar"},
                "error": {"message": "varchar"}, "receiver_thread_ids": ["varchar"]
            }
        }')) as said
    from own_lines
),

sorted as (
    select
        seq, source_seq, line_no, said['item'] as item,
        said['type'] = 'item.completed' as is_over,
        said['item']['type'] in (
            'command_execution', 'file_change', 'mcp_tool_call', 'web_search', 'collab_tool_call'
        ) as is_call,
        case
            when said['type'] is null and not regexp_matches(line_text, '^[{].*[}]\s*$')
                then line_text
            when said['type'] = 'error' then said['message']
            when said['type'] = 'turn.failed' then said['error']['message']
            when said['item']['type'] = 'error' then said['item']['message']
        end as notice
    from parsed
),

parted as (
    select *, unnest(generate_series(1, case when is_call and is_over then 2 else 1 end)) as part_no
    from sorted
    where is_call or notice <> '' or is_over and item['text'] <> ''
)

select
    seq, part_no, source_seq, line_no,
    case
        when part_no = 2 then 'result'
        when is_call then 'call'
        when item['type'] = 'reasoning' then 'thought'
        else 'message'
    end as kind,
    case
        when part_no = 2 then 'tool'
        when notice is not null then 'program'
        else 'agent'
    end as role,
    case
        when is_call and part_no = 1
            then coalesce('mcp__' || item['server'] || '__' || item['tool'], item['type'])
    end as tool,
    case when is_call then item['id'] end as call_id,
    case
        when part_no = 2
            then coalesce(
                item['aggregated_output'], item['result']['content'], item['error']['message']
            )
        else coalesce(
            notice, item['text'], item['command'], item['query'], item['changes'], item['prompt']
        )
    end as text,
    case when part_no = 1 then item['arguments'] end as arguments,
    null as step_key,
    null as agent_key,
    case
        when item['tool'] = 'spawn_agent' then list_extract(item['receiver_thread_ids'], 1)
    end as started_key
from parted
