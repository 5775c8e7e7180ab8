-- Which arms have a tool that none of their transcripts uses?
-- One row per round, arm and tool. An arm's skills are one tool, since a task may need only some.
-- Flag: doubt.
-- Fairness: An arm never used its tool.
-- A run with no calls on record says nothing, and nor does one in which a tool failed to load.
create or replace view tool_unused as
with wanted as (
    select
        round_id, arm, tool_kind,
        case when tool_kind = 'skill' then '' else tool_name end as tool_name,
        case
            when tool_kind = 'skill' and count(*) > 1 then 'any of its ' || count(*) || ' skills'
            when tool_kind = 'declared' then min(tool_name)
            else
                'its ' || replace(tool_kind, 'mcp_server', 'MCP server')
                || case when min(tool_name) = '' then 's' else ' ' || min(tool_name) end
        end as described
    from arm_tools
    group by round_id, arm, tool_kind, case when tool_kind = 'skill' then '' else tool_name end
),

broken as (
    select distinct round_id, lane_id, task_id from offered_tools
    where not is_available
),

calls as (
    select
        done.round_id, done.arm, wanted.tool_kind, wanted.tool_name, wanted.described,
        done.lane_id, done.task_id, done.seq, done.source_path, done.line_no,
        regexp_replace('_' || lower(done.tool) || '_', '[^a-z0-9]+', '_', 'g') as tool_words,
        regexp_replace('_' || wanted.tool_name || '_', '[^a-z0-9]+', '_', 'g') as name_words,
        regexp_replace(
            lower(concat_ws(' ', '', done.command, array_to_string(done.files, ' '), '')),
            '[ \t\n;&|()"''`]+', ' ', 'g'
        ) as words
    from examined_calls as done
    inner join wanted using (round_id, arm)
),

runs as (
    select
        round_id, arm, described, lane_id, task_id,
        min(seq) as seq,
        arg_min(source_path, seq) as source_path,
        arg_min(line_no, seq) as line_no,
        bool_or(
            tool_kind <> 'mcp_server' and (tool_words like '%skill%' or words like '%skill.md%')
            or tool_kind = 'skill' and words like '%skills/%'
            or tool_kind = 'mcp_server' and tool_name = '' and tool_words like '%mcp%'
            or tool_name <> '' and (
                instr(tool_words, name_words) > 0
                or instr(replace(words, '/', '/ '), ' ' || tool_name || ' ') > 0
            )
        ) as is_used
    from calls
    group by round_id, arm, described, lane_id, task_id
)

select
    runs.round_id, null as lane_id, null as task_id,
    arg_min(runs.source_path, runs.seq) as source_path,
    arg_min(runs.line_no, runs.seq) as line_no,
    runs.arm || ' used ' || runs.described || ' in 0 of ' || count(*)
    || case when count(*) = 1 then ' run' else ' runs' end || ' with calls on record' as detail
from runs
left join broken
    on
        runs.round_id = broken.round_id and runs.lane_id = broken.lane_id
        and runs.task_id is not distinct from broken.task_id
group by runs.round_id, runs.arm, runs.described
having not bool_or(runs.is_used) and count(broken.lane_id) < count(*);
