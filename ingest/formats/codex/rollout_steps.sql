-- Which step does each line of a rollout hold? Early releases wrote the payload alone.
-- One row per step.
with opened as (
    select
        seq, source_seq, line_no, line_text, first_own_ordinal,
        try(json_transform(
            line_text, '{"type": "varchar", "ordinal": "bigint", "payload": "varchar"}'
        )) as envelope
    from own_lines
),

parsed as (
    select
        seq, source_seq, line_no, envelope['type'] = 'event_msg' as is_event,
        try(json_transform(coalesce(envelope['payload'], line_text), '{
            "type": "varchar", "role": "varchar", "id": "varchar", "call_id": "varchar",
            "name": "varchar", "namespace": "varchar", "arguments": "varchar", "action": "varchar",
            "input": "varchar", "output": "varchar", "message": "varchar",
            "content": [{"text": "varchar"}], "summary": [{"text": "varchar"}]
        }')) as said
    from opened
    where coalesce(envelope['ordinal'] >= first_own_ordinal, true)
),

sorted as (
    select
        *,
        coalesce(said['call_id'], said['id']) as call_id,
        case
            when is_event then case when said['type'] in ('error', 'warning') then 'message' end
            when ends_with(said['type'], '_call') then 'call'
            when ends_with(said['type'], '_output') then 'result'
            when said['type'] = 'reasoning' then 'thought'
            when said['type'] = 'message' then 'message'
        end as kind,
        coalesce(
            nullif(
                array_to_string(list_transform(said['content'], lambda p: p['text']), chr(10)), ''
            ),
            array_to_string(list_transform(said['summary'], lambda p: p['text']), chr(10)),
            said['message'],
            said['input'],
            case
                when starts_with(said['output'], '{"output":') then try(said['output'] ->> 'output')
            end,
            said['output']
        ) as text
    from parsed
)

select
    seq, 1 as part_no, source_seq, line_no, kind,
    case
        when is_event then 'program'
        when kind = 'result' then 'tool'
        when said['role'] in ('developer', 'system') then 'system'
        -- Codex passes its own context as the user's words.
        when
            said['role'] = 'user' and regexp_matches(
                text,
                '^\s*(# AGENTS\.md instructions|<(\w+_context|user_instructions|turn_aborted|'
                || 'skill|subagent_notification|recommended_plugins|user_shell_command)>)'
            )
            then 'system'
        when said['role'] = 'user' then 'user'
        else 'agent'
    end as role,
    case
        when kind <> 'call' then null
        when starts_with(said['namespace'], 'mcp__')
            then regexp_replace(said['namespace'], '__$', '', 'g') || '__' || said['name']
        else coalesce(said['name'], replace(said['type'], '_call', ''))
    end as tool,
    case when kind in ('call', 'result') then call_id end as call_id,
    text,
    coalesce(said['arguments'], said['action']) as arguments,
    case when kind in ('call', 'result') then kind || '/' || call_id end as step_key,
    null as agent_key,
    case
        when kind = 'result' then nullif(regexp_extract(text, '^\{"agent_id": ?"([^"]+)"', 1), '')
    end as started_key
from sorted
where kind in ('call', 'result') or kind is not null and text <> ''
