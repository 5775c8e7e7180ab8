-- Which steps do the files hold, whatever their format, and whose are they?
-- One row per (seq, part_no).
-- Large.
-- step_key: the same in every copy of the step.
-- agent_key, started_key: the sub-agent that took the step, and the one that the step started.
-- Of a log that is not believed, only what the agent's program printed beside it counts.
create or replace view found_steps as
with gathered as (
    select
        seq, part_no, source_seq, line_no, null as lane_id, null as task_id, kind, role, tool,
        call_id, text, arguments, step_key, agent_key, started_key,
        null as command, null as files, null as is_failed, null as activity
    from transcribed_steps
    union all
    select
        seq, part_no, source_seq, 1 as line_no, lane_id, task_id, kind, role, tool,
        call_id, text, arguments, null as step_key, agent_key, started_key,
        command, files, is_failed, null as activity
    from packed_steps
    union all
    select
        seq, 1 as part_no, source_seq, line_no, lane_id, task_id, kind, role,
        case when kind = 'call' then tool end as tool,
        null as call_id, null as text, line_text as arguments, null as step_key,
        null as agent_key, null as started_key, command, files, is_failed, activity
    from streamed_steps
)

select
    found.seq, found.part_no, files.round_id, files.source_path, files.file_no, found.line_no,
    coalesce(found.lane_id, files.lane_id) as lane_id,
    coalesce(found.task_id, files.task_id) as task_id,
    found.kind, found.role, found.tool, found.call_id, found.text, found.arguments,
    found.step_key, found.started_key,
    coalesce(found.agent_key, files.agent_key) as agent_key,
    found.command, found.files, found.is_failed, found.activity, files.is_log
from gathered as found
inner join step_sources as files using (source_seq)
where files.is_believed or found.role = 'program';
