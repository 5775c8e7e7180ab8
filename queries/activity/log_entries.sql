-- What do agents' own logs say? Of several logs of one run, only the most direct format counts.
-- One row per (seq).
-- Large.
-- id_scope: the files among which one id means one message or call.
create or replace view log_entries as
with ranked as (
    select current_lines.*, coalesce(log_formats.distance, 1) as distance, log_formats.shares_ids
    from current_lines
    left join log_formats on (current_lines.body ->> 'log_format') = log_formats.log_format
    where current_lines.kind in ('call_seen', 'usage_seen')
)

select
    seq, round_id, lane_id, task_id, source_path, line_no, kind, event_id, occurred_at,
    tool, command, files, exit_code, body,
    case when shares_ids then '' else source_path end as id_scope
from ranked
qualify distance = min(distance) over (partition by round_id, lane_id, task_id, kind);
