-- What did each of two arms get on a task, over all their rounds?
-- One row per (part_no, scorer, metric, arm, baseline, max_value, task_key).
-- round_count: of the whole part.
-- flag_range: as in `pair_terms`.
create or replace view task_sides as
with numbered as (
    select
        *,
        dense_rank() over (
            partition by part_no, scorer, metric, arm, baseline, max_value order by round_id
        ) as round_no
    from parted_trials
),

summed as (
    select
        part_no, scorer, metric, arm, baseline, max_value, task_key,
        min(task_id) as task_id,
        min(family_key) as family_key,
        max(task_max) as task_max,
        count(distinct case when is_valid then coalesce(task_max, -1) end) < 2 as has_one_scale,
        bool_and(coalesce(y in (0, coalesce(task_max, 1)), true)) as is_all_or_nothing,
        min(y) as lowest,
        max(y) as highest,
        avg(y) filter (where is_arm) as arm_mean,
        avg(y) filter (where not is_arm) as baseline_mean,
        var_samp(y) filter (where is_arm) as arm_variance,
        var_samp(y) filter (where not is_arm) as baseline_variance,
        count(y) filter (where is_arm) as arm_count,
        count(y) filter (where not is_arm) as baseline_count,
        count(*) filter (where is_arm and not is_valid) as arm_excluded,
        count(*) filter (where not is_arm and not is_valid) as baseline_excluded,
        count(distinct round_no) as task_round_count,
        max(round_no) as last_round_no
    from numbered
    group by part_no, scorer, metric, arm, baseline, max_value, task_key
)

select
    *,
    max(last_round_no) over of_pool as round_count,
    task_round_count = max(last_round_no) over of_pool as is_in_every_round,
    case
        when metric = 'success' or scorer in ('check', 'recorded') then coalesce(max_value, 0)
        else 0
    end as flag_range
from summed
window of_pool as (partition by part_no, scorer, metric, arm, baseline, max_value);
