-- Did each run use each of its round's tools, by the calls in its transcript?
-- One row per (round_id, lane_id, task_id, tool).
create or replace view tool_runs as
with calls as (
    select
        done.seq, done.round_id, done.lane_id, done.task_id,
        wanted.tool, wanted.tool_kind, wanted.name_words,
        regexp_replace('_' || lower(done.tool) || '_', '[^a-z0-9]+', '_', 'g') as tool_words,
        lower(concat_ws(' ', done.command, array_to_string(done.files, ' '))) as words
    from examined_calls as done
    inner join counted_tools as wanted using (round_id)
)

select
    calls.round_id, calls.lane_id, calls.task_id, calls.tool,
    bool_or(
        case calls.tool_kind
            when 'skill'
                then
                    regexp_matches(calls.tool_words, '^_(use|load|activate)?_?skill_$')
                    or regexp_matches(calls.words, 'skills/[\w-]+/\w')
            when 'declared'
                then
                    launches.seq is not null
                    or instr(calls.tool_words, calls.name_words) > 0
                    or instr(calls.words, 'skills/' || calls.tool || '/') > 0
                    or calls.tool_words = '_skill_' and instr(calls.words, calls.tool) > 0
            else instr(calls.tool_words, calls.name_words) > 0
        end
    ) as is_used
from calls
left join tool_launches as launches using (seq, tool)
group by calls.round_id, calls.lane_id, calls.task_id, calls.tool;
