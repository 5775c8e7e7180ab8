-- What did a lane that left no log write down about its own work?
-- One row per (seq).
-- Large.
-- An event is a call by the same rule as in `tool_calls`. Any other is a message.
create or replace view streamed_steps as
with logged as (
    select distinct round_id, lane_id from step_logs
),

written as (
    select
        said.*, event_types.activity,
        coalesce(said.event_source = 'harness', false) as is_harness
    from step_texts as said
    inner join step_sources as files using (source_seq)
    left join event_types on said.event_type = event_types.event_type
    left join logged on files.round_id = logged.round_id and said.lane_id = logged.lane_id
    where
        not said.is_log and said.kind in ('stream_event', 'tool_call') and said.problem is null
        and logged.lane_id is null
)

select
    seq, source_seq, line_no, lane_id, task_id, command, line_text, activity,
    case
        when not is_harness and (tool is not null or activity in (
            'm1nd_call', 'shell_command', 'file_read', 'test_run', 'patch_write', 'search',
            'tool_call'
        )) then 'call'
        else 'message'
    end as kind,
    case when is_harness then 'program' else 'agent' end as role,
    coalesce(tool, activity) as tool,
    array_to_string(files, chr(10)) as files,
    coalesce(cast(body ->> 'is_failed' as boolean), exit_code <> 0) as is_failed
from written;
