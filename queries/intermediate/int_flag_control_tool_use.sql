-- Which control lanes used the tool under test?
-- One row per (round_id, lane_id, task_id).
create or replace view int_flag_control_tool_use as
with controls as (
    select
        lanes.round_id,
        lanes.lane_id,
        lanes.arm,
        coalesce(stg_rounds.tool, 'm1nd') as tool_name,
        -- As words between underscores, so that `trace` is in `mcp__trace__find`, not `traceback`.
        regexp_replace(
            '_' || lower(coalesce(stg_rounds.tool, 'm1nd')) || '_', '[^a-z0-9]+', '_', 'g'
        ) as tool_words
    from lanes
    inner join int_control_arms
        on lanes.round_id = int_control_arms.round_id and lanes.arm = int_control_arms.arm
    inner join stg_rounds on lanes.round_id = stg_rounds.round_id
),

deeds as (
    select
        seq, round_id, lane_id, task_id, source_path, line_no, tool, command,
        kind, event_type, activity
    from int_agent_lines
    union all
    select
        seq, round_id, lane_id, task_id, source_path, line_no, tool, command,
        'call_seen' as kind, null as event_type, null as activity
    from int_witnessed_calls
),

uses as (
    select
        controls.*,
        done.task_id,
        done.seq,
        done.source_path,
        done.line_no
    from deeds as done
    inner join controls on done.round_id = controls.round_id and done.lane_id = controls.lane_id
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
    'control_used_tool' as flag,
    'is in the control arm ' || arm || ' and used ' || tool_name
    || case when count(*) > 1 then ' ' || count(*) || ' times' else '' end as detail,
    arg_min(source_path, seq) as source_path,
    arg_min(line_no, seq) as line_no,
    'breach' as severity
from uses
group by round_id, lane_id, task_id, arm, tool_name;
