-- How do two arms differ on each task?
-- One row per (pair_id, task_id).
-- sampling_variance: of the difference, if trials are independent; null with a single trial.
create or replace view task_differences as
select
    pair_id,
    task_id,
    arm_mean - baseline_mean as difference,
    var_samp(y) filter (where is_arm) / count(*) filter (where is_arm)
    + var_samp(y) filter (where not is_arm) / count(*) filter (where not is_arm)
        as sampling_variance
from paired_cells
group by pair_id, task_id, arm_mean, baseline_mean;
