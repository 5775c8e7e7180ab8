-- How did each arm do on each task, over all its rounds?
-- One row per (arm, task_key).
-- task_scale: the top of its values' scale, -1 if they have none, and null if they differ in it.
-- Passes and costs are those of the trials that have a value.
create or replace view arm_tasks as
select
    arm,
    task_key,
    min(task_id) as task_id,
    min(family_key) as family_key,
    case
        when count(distinct coalesce(task_max, -1)) filter (where y is not null) = 1
            then coalesce(max(task_max), -1)
    end as task_scale,
    avg(y) as mean_value,
    var_samp(y) as trial_variance,
    count(y) as trial_count,
    count(*) filter (where is_excluded) as excluded_count,
    count(*) filter (where y is null and not is_excluded) as unknown_count,
    count(passed) filter (where y is not null) as decided_count,
    count(*) filter (where y is not null and passed = 1) as pass_count,
    avg(cost) filter (where y is not null) as mean_cost,
    count(cost) filter (where y is not null) as cost_count,
    count(distinct round_id) as task_round_count
from ranked_trials
group by arm, task_key;
