-- What did the agents do, by their own streams and by every log? One deed may be here twice.
-- One row per (seq).
-- Large.
create or replace view agent_deeds as
select
    seq, round_id, lane_id, task_id, source_path, line_no, tool, command, files, is_failed,
    kind, event_type, activity
from agent_lines
union all
select
    seq, round_id, lane_id, task_id, source_path, line_no, tool, command, files, is_failed,
    'call_seen' as kind, null as event_type, null as activity
from witnessed_calls;
