-- In which streams does time run backwards? A clock set back by seconds happens in honest ones.
-- One row per (round_id, lane_id).
-- Flag: doubt.
create or replace view backward_timestamps as
with timed as (
    select
        seq, round_id, lane_id, source_path, line_no,
        occurred_at + interval 10 second
        < lag(occurred_at) over (partition by round_id, source_path order by seq) as is_backwards
    from agent_lines
    where occurred_at is not null and kind = 'stream_event'
)

select
    round_id, lane_id, null as task_id,
    arg_min(source_path, seq) as source_path,
    arg_min(line_no, seq) as line_no,
    'time runs backwards '
    || case when count(*) = 1 then 'once' else count(*) || ' times' end as detail
from timed
where is_backwards
group by round_id, lane_id;
