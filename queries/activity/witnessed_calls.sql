-- Which calls does any log of a lane show?
-- One row per (seq).
-- For the audit, which wants every witness. Two logs of one run give a call twice, so to count
-- calls use `logged_calls`.
create or replace view witnessed_calls as
select
    min(seq) as seq,
    round_id,
    lane_id,
    task_id,
    max(tool) as tool,
    max(command) as command,
    arg_max(files, seq) filter (where files is not null) as files,
    bool_or(cast(body ->> 'is_failed' as boolean)) as is_failed,
    source_path,
    min(line_no) as line_no
from logged_rows
where kind = 'call_seen'
group by round_id, lane_id, task_id, source_path, event_id
having count(tool) > 0;
