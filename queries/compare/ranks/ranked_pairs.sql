-- How do each two arms of a group differ on each task? For methods M12 and M13.
-- One row per (metric, arm, baseline, task_key).
-- It has the columns of `task_pairs`, with the group as part_no and the figure as metric.
-- An arm that is its own baseline is set against 0, which gives its own mean and spread.
-- Large.
create or replace view ranked_pairs as
select
    a.group_no as part_no,
    'any' as scorer,
    a.figure as metric,
    a.arm,
    b.arm as baseline,
    cast(null as double) as max_value,
    a.task_key,
    a.family_key,
    a.y as arm_mean,
    a.trial_variance as arm_variance,
    a.trial_count as arm_count,
    case when a.arm = b.arm then 0 else b.y end as baseline_mean,
    b.trial_variance as baseline_variance,
    b.trial_count as baseline_count,
    greatest(a.round_count, b.round_count) as round_count,
    a.is_in_every_round and b.is_in_every_round as is_in_every_round,
    a.flag_range
from ranked_values as a
inner join ranked_values as b
    on
        a.group_no = b.group_no and a.figure = b.figure and a.task_key = b.task_key
        and a.arm <= b.arm;
