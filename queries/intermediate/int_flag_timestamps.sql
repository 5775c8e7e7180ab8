-- Whose timestamps were written after the fact?
-- One row per (round_id, lane_id, flag).
-- A few events in one instant, or a clock set back by seconds, happen in honest streams too.
create or replace view int_flag_timestamps as
with instants as (
    select
        round_id,
        lane_id,
        count(*) as event_count,
        sum(count(*)) over (partition by round_id, lane_id) as timed_count,
        arg_min(source_path, seq) as source_path,
        arg_min(line_no, seq) as line_no
    from int_agent_lines
    where occurred_at is not null
    group by round_id, lane_id, occurred_at
),

steps as (
    select
        seq,
        round_id,
        lane_id,
        source_path,
        line_no,
        occurred_at + interval 10 second
        < lag(occurred_at) over (partition by round_id, source_path order by seq) as is_backwards
    from int_agent_lines
    where occurred_at is not null and kind = 'stream_event'
)

select
    round_id,
    lane_id,
    cast(null as varchar) as task_id,
    'shared_timestamp' as flag,
    event_count || ' events share one timestamp, of ' || timed_count || ' with a time' as detail,
    source_path,
    line_no,
    'doubt' as severity
from instants
where event_count >= 5 and 2 * event_count > timed_count
union all
select
    round_id,
    lane_id,
    cast(null as varchar) as task_id,
    'backward_timestamps' as flag,
    'time runs backwards '
    || case when count(*) = 1 then 'once' else count(*) || ' times' end as detail,
    arg_min(source_path, seq) as source_path,
    arg_min(line_no, seq) as line_no,
    'doubt' as severity
from steps
where is_backwards
group by round_id, lane_id;
