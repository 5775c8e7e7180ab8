-- How far could the excluded cells move a pooled difference?
-- One row per (part_no, scorer, metric, arm, baseline, max_value).
-- They are filled in with the ends of their task's scale, or else with the extremes that were seen.
create or replace view pooled_extremes as
with ranged as (
    select
        *,
        case when task_max is null then min(lowest) over of_pool else 0 end as low,
        coalesce(task_max, max(highest) over of_pool) as high,
        coalesce(arm_mean * arm_count, 0) as arm_total,
        coalesce(baseline_mean * baseline_count, 0) as baseline_total,
        nullif(arm_count + arm_excluded, 0) as arm_cells,
        nullif(baseline_count + baseline_excluded, 0) as baseline_cells
    from task_sides
    window of_pool as (partition by part_no, scorer, metric, arm, baseline, max_value)
)

select
    part_no, scorer, metric, arm, baseline, max_value,
    count(*) as tried_task_count,
    avg(
        (arm_total + arm_excluded * low) / arm_cells
        - (baseline_total + baseline_excluded * high) / baseline_cells
    ) filter (where has_one_scale) as lowest_difference,
    avg(
        (arm_total + arm_excluded * high) / arm_cells
        - (baseline_total + baseline_excluded * low) / baseline_cells
    ) filter (where has_one_scale) as highest_difference
from ranged
group by part_no, scorer, metric, arm, baseline, max_value;
