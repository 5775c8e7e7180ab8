-- Which calls do the logs show, each once?
-- One row per (seq).
-- Large.
-- is_failed: null if the call never ended, or its log has no way to say.
create or replace view logged_calls as
select
    min(seq) as seq,
    round_id,
    lane_id,
    task_id,
    event_id as call_id,
    max(tool) as tool,
    max(command) as command,
    arg_max(files, seq) filter (where files is not null) as files,
    max(exit_code) as exit_code,
    coalesce(bool_or(cast(body ->> 'is_failed' as boolean)), max(exit_code) <> 0) as is_failed,
    min(occurred_at) as occurred_at,
    nullif(max(occurred_at), min(occurred_at)) as finished_at,
    arg_min(source_path, seq) as source_path,
    arg_min(line_no, seq) as line_no
from log_entries
where kind = 'call_seen'
group by round_id, lane_id, task_id, id_scope, event_id
having count(tool) > 0;
