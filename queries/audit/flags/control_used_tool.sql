-- Which control lanes used the tool under test?
-- One row per (round_id, lane_id, task_id).
-- Flag: breach.
create or replace view control_used_tool as
with controls as (
    select
        lanes.round_id,
        lanes.lane_id,
        lanes.arm,
        coalesce(current_rounds.tool, 'm1nd') as tool_name,
        -- As words between underscores, so that `trace` is in `mcp__trace__find`, not `traceback`.
        regexp_replace(
            '_' || lower(coalesce(current_rounds.tool, 'm1nd')) || '_', '[^a-z0-9]+', '_', 'g'
        ) as tool_words
    from lanes
    inner join control_arms using (round_id, arm)
    inner join current_rounds using (round_id)
),

uses as (
    select
        controls.*,
        done.task_id,
        done.seq,
        done.source_path,
        done.line_no
    from agent_deeds as done
    inner join controls using (round_id, lane_id)
    where
        instr(
            regexp_replace('_' || lower(done.tool) || '_', '^_mcp__|[^a-z0-9]+', '_', 'g'),
            controls.tool_words
        ) = 1
        or regexp_extract(done.command, '^ *([^ ]*/)?([^ ]+)', 2) = controls.tool_name
        or (
            controls.tool_words = '_m1nd_'
            and done.kind = 'stream_event'
            and (
                lower(done.tool) not in ('none', 'null', 'n/a', 'no', '-')
                -- A type such as `m1nd_not_used` reports obedience.
                or done.activity = 'm1nd_call' and not regexp_matches(
                    lower(done.event_type), '[_ -](not?($|[_ -])|un[au]|skip|avoid|disab|forbid)'
                )
            )
        )
)

select
    round_id,
    lane_id,
    task_id,
    'is in the control arm ' || arm || ' and used ' || tool_name
    || case when count(*) > 1 then ' ' || count(*) || ' times' else '' end as detail,
    arg_min(source_path, seq) as source_path,
    arg_min(line_no, seq) as line_no
from uses
group by round_id, lane_id, task_id, arm, tool_name;
