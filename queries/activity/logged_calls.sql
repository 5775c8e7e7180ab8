-- Which calls do the logs show, each once?
-- One row per (seq).
-- Large.
-- A call that a fork replays belongs to the run that made it, if the round holds that run.
-- is_failed: null if the call never ended, or its log has no way to say.
-- call_key: the same wherever the call stands.
-- run_key, log_kind: two kinds of log of one run give its calls under different keys.
create or replace view logged_calls as
with paired as (
    select
        min(entries.seq) as seq,
        entries.round_id,
        entries.lane_id,
        entries.task_id,
        entries.event_id as call_id,
        max(entries.tool) as tool,
        max(entries.command) as command,
        arg_max(entries.files, entries.seq) filter (where entries.files is not null) as files,
        max(entries.exit_code) as exit_code,
        coalesce(
            bool_or(cast(entries.body ->> 'is_failed' as boolean)), max(entries.exit_code) <> 0
        ) as is_failed,
        count(entries.body ->> 'starts_agent') > 0 as starts_agent,
        min(entries.occurred_at) as occurred_at,
        -- A replay bears the time of the fork.
        coalesce(
            min(entries.occurred_at) filter (where entries.tool is null), max(entries.occurred_at)
        ) as ended_at,
        arg_min(entries.source_path, entries.seq) as source_path,
        arg_min(entries.line_no, entries.seq) as line_no,
        concat_ws('/', entries.id_scope, entries.event_id, min(entries.body ->> 'request_id'))
            as call_key,
        min(entries.scope || '/' || entries.run_key) as run_key,
        min(case when entries.shares_ids then 0 else entries.distance end) as log_kind,
        min(call_logs.birth_no) as birth_no
    from log_entries as entries
    inner join call_logs
        on
            entries.place = call_logs.place
            and entries.source_path = call_logs.source_path
            and entries.run_key is not distinct from call_logs.run_key
    where entries.kind = 'call_seen' and (call_logs.is_best or entries.shares_ids)
    group by entries.round_id, entries.lane_id, entries.task_id, entries.id_scope, entries.event_id
    having count(entries.tool) > 0
)

select
    seq, round_id, lane_id, task_id, call_id, tool, command, files, exit_code, is_failed,
    starts_agent, occurred_at, source_path, line_no, call_key, run_key, log_kind,
    nullif(ended_at, occurred_at) as finished_at
from paired
qualify coalesce(birth_no = min(birth_no) over (partition by round_id, call_key), true);
