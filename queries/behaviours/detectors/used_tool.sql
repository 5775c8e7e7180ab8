-- Did the agent use a tool that some arm of its round has and another lacks?
-- One row per (attempt_id).
-- Behaviour: used the tool under test. Needs tool. More is better.
-- A skill is used by calling it or reading its files. A protocol's event names the tool's function.
create or replace view used_tool as
with wanted as (
    select distinct
        round_id, tool_kind, tool_name,
        regexp_replace('_' || tool_name || '_', '[^a-z0-9]+', '_', 'g') as name_words
    from studied_tools
),

calls as (
    select
        attempt_id, step_no, round_id,
        activity <> 'tool_call' and tool <> activity as names_function,
        regexp_replace(lower(concat_ws('_', '', tool, activity, '')), '[^a-z0-9]+', '_', 'g')
            as tool_words,
        lower(concat_ws(' ', script, files)) as words,
        regexp_replace(lower(programs), '(?m)^(\S*).*', ' \1 ', 'g') as programs
    from deeds
)

select calls.attempt_id, min(calls.step_no) as step_no from calls
inner join wanted using (round_id)
where
    case wanted.tool_kind
        when 'skill'
            then
                regexp_matches(calls.tool_words, '^_(use|load|activate)?_?skill_$')
                or regexp_matches(calls.words, 'skills/[\w-]+/\w')
        when 'declared'
            then
                calls.names_function or instr(calls.tool_words, wanted.name_words) > 0
                or instr(calls.programs, ' ' || wanted.tool_name || ' ') > 0
        else instr(calls.tool_words, '_mcp' || wanted.name_words) > 0
    end
group by calls.attempt_id;
