-- What do agents' own logs say? Of several logs of one run, only the most direct format counts.
-- One row per (seq).
-- Large.
create or replace view int_logged as
with ranked as (
    select
        *,
        case body ->> 'log_format'
            when 'atif' then 4
            when 'harbor' then 3
            when 'claude_session' then 2
            when 'codex_rollout' then 2
            else 1
        end as distance
    from stg_lines
    where kind in ('call_seen', 'usage_seen')
)

select
    seq, round_id, lane_id, task_id, source_path, line_no, kind, event_id, occurred_at,
    tool, command, files, exit_code, body,
    -- Claude Code's ids are unique, and a resumed session repeats them in a new file.
    case when (body ->> 'log_format') like 'claude%' then '' else source_path end as id_scope
from ranked
qualify distance = min(distance) over (partition by round_id, lane_id, task_id, kind);
