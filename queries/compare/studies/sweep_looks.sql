-- What does a study of trials know after each of its sweeps? Method M19, up to the quantile.
-- One row per (round_id, scorer, metric, arm, baseline).
-- A task enters with the sweeps that measured it in both arms, and only if it kept its scale.
-- flag_range: the top of the scale for passes and checks' scores, as in `task_sides`; else null.
-- value_count, cell_count: the differences that it rests on, and both arms' cells in those.
-- these_task_variance: a task with one sweep gives its squared difference, an upper bound.
-- spread_dof: Satterthwaite's, which is small where a few tasks give most of that variance.
create or replace view sweep_looks as
with sweeps as (
    select
        *,
        dense_rank() over (order by study_id, scorer, metric, arm, baseline, max_value) as pool_id,
        case when metric = 'success' or scorer in ('check', 'recorded') then max_value end
            as flag_range
    from study_pairs
    where stopping_rule = 'sweeps'
),

paired as (
    select
        sweeps.pool_id, sweeps.look, cells.task_id, cells.arm_mean, cells.baseline_mean,
        coalesce(max(cells.max_value), -1) as task_max,
        count(*) as cell_count
    from sweeps
    inner join paired_cells as cells on sweeps.pair_id = cells.pair_id
    group by sweeps.pool_id, sweeps.look, cells.task_id, cells.arm_mean, cells.baseline_mean
),

per_task as (
    select
        sweeps.pair_id,
        count(*) as n,
        sum(paired.cell_count) as cell_count,
        avg(paired.arm_mean) as arm_mean,
        avg(paired.baseline_mean) as baseline_mean,
        case
            when count(*) > 1 then var_samp(paired.arm_mean - paired.baseline_mean) / count(*)
            else pow(max(paired.arm_mean - paired.baseline_mean), 2)
        end as v
    from sweeps
    inner join paired on sweeps.pool_id = paired.pool_id and sweeps.look >= paired.look
    group by sweeps.pair_id, paired.task_id
    having min(paired.task_max) = max(paired.task_max)
),

summed as (
    select
        pair_id,
        count(*) as task_count,
        cast(sum(n) as bigint) as value_count,
        cast(sum(cell_count) as bigint) as cell_count,
        min(n) as fewest_sweeps,
        avg(arm_mean) as arm_mean,
        avg(baseline_mean) as baseline_mean,
        avg(arm_mean - baseline_mean) as difference,
        sum(v) / pow(count(*), 2) as sampling_variance,
        var_samp(arm_mean - baseline_mean) / count(*) as task_variance,
        pow(sum(v), 2) / nullif(sum(v * v / greatest(1, n - 1)), 0) as spread_dof
    from per_task
    group by pair_id
)

select
    sweeps.study_id, sweeps.round_id, sweeps.scorer, sweeps.metric, sweeps.arm, sweeps.baseline,
    sweeps.max_value, sweeps.look, sweeps.flag_range,
    summed.task_count, summed.value_count, summed.cell_count,
    summed.fewest_sweeps, summed.spread_dof,
    summed.arm_mean, summed.baseline_mean, summed.difference,
    summed.sampling_variance
    + 2 * pow(coalesce(sweeps.flag_range, sweeps.step) / summed.value_count, 2)
        as these_task_variance,
    summed.task_variance
    + 2 * pow(coalesce(sweeps.flag_range, sweeps.step), 2) / summed.task_count / summed.value_count
        as new_task_variance
from sweeps
inner join summed on sweeps.pair_id = summed.pair_id;
