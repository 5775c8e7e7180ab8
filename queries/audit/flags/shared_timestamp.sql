-- Which lanes gave most of their events one time? A few in one instant happen in honest streams.
-- One row per (round_id, lane_id).
-- Flag: doubt.
create or replace view shared_timestamp as
with instants as (
    select
        round_id,
        lane_id,
        count(*) as event_count,
        sum(count(*)) over (partition by round_id, lane_id) as timed_count,
        arg_min(source_path, seq) as source_path,
        arg_min(line_no, seq) as line_no
    from agent_lines
    where occurred_at is not null
    group by round_id, lane_id, occurred_at
)

select
    round_id, lane_id, null as task_id, source_path, line_no,
    event_count || ' events share one timestamp, of ' || timed_count || ' with a time' as detail
from instants
where event_count >= 5 and 2 * event_count > timed_count;
