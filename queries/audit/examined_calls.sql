-- Which calls do the transcripts of the examined lanes show? A filter narrows this to its tasks.
-- One row per (seq).
-- Large.
create or replace view examined_calls as
select
    done.seq, done.round_id, examined_lanes.arm, done.lane_id, done.task_id, done.source_path,
    done.line_no, done.tool, done.command, done.files
from logged_rows as done
inner join examined_lanes using (round_id, lane_id)
where done.kind = 'call_seen' and done.tool is not null;
