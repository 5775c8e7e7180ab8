-- Which tasks enter a pooled comparison? Those that both arms did, on one scale.
-- One row per (part_no, scorer, metric, arm, baseline, max_value, task_key).
-- `ranked_pairs` and `model_pairs` have the same columns, and can stand in for it.
-- arm_variance, baseline_variance: between the task's trials; null with a single one.
create or replace view task_pairs as
select
    part_no, scorer, metric, arm, baseline, max_value, task_key, family_key,
    arm_mean, arm_variance, arm_count,
    baseline_mean, baseline_variance, baseline_count,
    round_count, is_in_every_round, flag_range
from task_sides
where arm_count > 0 and baseline_count > 0 and has_one_scale;
