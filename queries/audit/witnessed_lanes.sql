-- Which lanes have a transcript that their claims can be held against?
-- One row per (round_id, lane_id).
-- Not those that started a sub-agent, since its log may be missing.
-- has_swept: a call may have read files that it does not name.
-- has_scripted: a call may have run programs that it does not name.
-- has_tested: a call that may have been a test run did not fail.
create or replace view witnessed_lanes as
with calls as (
    select
        round_id,
        lane_id,
        lower(tool) as tool,
        is_failed,
        coalesce(command, '') as command,
        regexp_matches(
            coalesce(command, ''), '(^|[ ;&])(make|just|tox|nox|npm|pnpm|yarn|[.]/[^ ]+)( |$)|[.]sh'
        ) as is_script
    from witnessed_calls
)

select
    round_id,
    lane_id,
    bool_or(
        regexp_matches(tool, 'grep|glob|search|mcp|__')
        or regexp_matches(
            command,
            '[*{]|[$][(]|(^|[ ;&|])(rg|ag|xargs|grep.* -[a-z]*[rR]|git (diff|show|grep|log))'
        )
    ) as has_swept,
    bool_or(is_script) as has_scripted,
    bool_or(
        not coalesce(is_failed, false)
        and (
            is_script
            or regexp_matches(tool, 'test')
            or regexp_matches(lower(command), 'test|spec|check|verify|jest|mocha|<<| -[ce] ')
            -- Looking at a test is not running it.
            and not regexp_matches(command, '^(cat|ls|sed|rg|grep|find|head|tail|nl|git) [^;&]*$')
        )
    ) as has_tested
from calls
group by round_id, lane_id
having not bool_or(tool in ('task', 'agent', 'collab_tool_call', 'spawn_agent'));
