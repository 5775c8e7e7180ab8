-- Whose use does a report count in each round? Its skills are one tool, named `skills`.
-- One row per (round_id, tool).
-- The protocol's event for a call of its tool stands for the round's own tool, if it has one.
create or replace view counted_tools as
with named as (
    select round_id, 'declared' as tool_kind, lower(tool) as tool_name from current_rounds
    where tool is not null
    union all
    select studied.round_id, studied.tool_kind, studied.tool_name from studied_tools as studied
    inner join current_rounds using (round_id)
    where studied.tool_kind <> 'declared' or current_rounds.tool is null
),

labelled as (
    select
        round_id, tool_kind,
        case
            when tool_kind = 'skill' then 'skills'
            when tool_name = '' then 'MCP servers'
            else tool_name
        end as tool,
        -- As words between underscores, so that `trace` is in `mcp__trace__find`, not `traceback`.
        regexp_replace(
            case when tool_kind = 'mcp_server' then '_mcp_' else '_' end
            || case when tool_kind = 'skill' then 'skill' else tool_name end || '_',
            '[^a-z0-9]+', '_', 'g'
        ) as name_words
    from named
)

select round_id, tool, min(tool_kind) as tool_kind, arg_min(name_words, tool_kind) as name_words
from labelled
group by round_id, tool;
