-- Which results can be read, but do not fit their round?
-- One row per (seq).
create or replace view result_problems as
with planned as (
    select distinct round_id, kind, lane_id, task_id from current_facts
    where source_path = 'round.json' and kind in ('lane_assigned', 'task_defined')
),

plans as (
    select round_id, count(lane_id) > 0 as has_lanes, count(task_id) > 0 as has_tasks from planned
    group by round_id
),

examined as (
    select
        results.seq,
        results.round_id,
        results.source_path,
        results.line_no,
        case
            when
                plans.has_lanes
                and lanes.is_planned is not true
                and results.source_path like 'lane-results/%'
                then 'names the lane "' || results.lane_id || '", which round.json lacks'
            when
                plans.has_tasks
                and planned.task_id is null
                and results.source_path like 'lane-results/%'
                then 'has task_id "' || results.task_id || '", which round.json lacks'
            when results.is_off_scale
                then 'has scores for "' || results.task_id || '" outside the scale of the round'
        end as problem
    from latest_results as results
    left join plans using (round_id)
    left join lanes using (round_id, lane_id)
    left join planned using (round_id, task_id)
)

select seq, round_id, source_path, line_no, problem from examined
where problem is not null;
