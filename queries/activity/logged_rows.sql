-- What do logs and `token_usage` events state? Every view of logged calls and tokens begins here.
-- One row per (seq).
-- Large.
create or replace view logged_rows as
select
    seq, round_id, lane_id, task_id, source_path, line_no, kind, event_id, occurred_at,
    tool, command, files, exit_code, body
from current_lines
where kind in ('call_seen', 'usage_seen', 'run_seen', 'tool_offered')
union all
select
    seq, round_id, lane_id, task_id, source_path, line_no, kind, null as event_id, occurred_at,
    tool, null as command, null as files, exit_code, body
from current_facts
where kind = 'token_usage';
