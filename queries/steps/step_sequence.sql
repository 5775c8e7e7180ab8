-- Which steps count, each once, and in what order were they written?
-- One row per (seq, part_no).
-- It holds no text, so that it stays small.
-- place: the round, lane and task as one value.
-- position: within its round and lane.
-- call_position: that of the call, for its result too.
-- call_digest: the same for calls with the same tool and arguments.
create or replace view step_sequence as
with detailed as (
    select
        found.seq, found.part_no, found.round_id, found.lane_id, found.task_id,
        found.source_path, found.file_no, found.line_no, found.kind, found.role, found.activity,
        found.agent_key, found.started_key,
        concat_ws(chr(31), found.round_id, found.lane_id, found.task_id) as place,
        coalesce(calls.tool, found.tool) as tool,
        coalesce(calls.is_failed, found.is_failed) as is_failed,
        case when found.kind = 'call' then coalesce(calls.command, found.command) end as command,
        case when found.kind = 'call' then coalesce(calls.files, found.files) end as files,
        case
            when found.kind = 'call' then md5(concat_ws(
                chr(10), found.tool,
                -- An editor's command is only a verb, such as `str_replace`.
                case
                    when found.is_log and coalesce(calls.files, found.files) is not null
                        then found.arguments
                end,
                coalesce(calls.command, found.command, found.arguments, found.text)
            ))
        end as call_digest,
        coalesce(cast(calls.seq as varchar), found.seq || '/' || found.call_id) as call_key,
        coalesce(
            found.step_key, found.kind || calls.seq, found.seq || '/' || found.part_no
        ) as step_key
    from found_steps as found
    left join step_calls as calls
        on
            found.round_id = calls.round_id and found.source_path = calls.source_path
            and found.call_id = calls.call_id
            and found.line_no between calls.first_line_no and calls.last_line_no
),

numbered as (
    select
        *,
        row_number() over (
            partition by round_id, lane_id order by file_no, source_path, line_no, part_no, seq
        ) as position
    from detailed
    qualify row_number() over (partition by place, step_key order by file_no, line_no, part_no) = 1
)

select
    seq, part_no, round_id, lane_id, task_id, place, source_path, line_no, position, kind, role,
    tool, activity, command, files, is_failed, call_digest, agent_key, started_key,
    min(position) over (partition by place, coalesce(call_key, step_key)) as call_position
from numbered;
