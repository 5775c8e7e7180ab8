-- Which arms reported timings in a round where another arm reported none?
-- One row per arm with timings.
-- Flag: doubt.
create or replace view one_arm_timings as
with arms as (
    select
        round_id,
        arm,
        count(*) as result_count,
        count(*) filter (where has_timings) as timed_count,
        arg_min(source_path, seq) filter (where has_timings) as source_path,
        arg_min(line_no, seq) filter (where has_timings) as line_no
    from claimed_results
    where arm is not null
    group by round_id, arm
),

silent as (
    select
        round_id,
        min(arm)
        || case when count(*) > 1 then ' and ' || (count(*) - 1) || ' more' else '' end as arm_names
    from arms
    where timed_count = 0
    group by round_id
)

select
    arms.round_id, null as lane_id, null as task_id, arms.source_path, arms.line_no,
    arms.arm || ' reported timings for ' || arms.timed_count || ' of ' || arms.result_count
    || ' results, ' || silent.arm_names || ' for none' as detail
from arms
inner join silent using (round_id)
where arms.timed_count > 0;
