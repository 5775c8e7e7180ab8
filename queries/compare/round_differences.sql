-- How does an arm differ from a baseline in one round? Methods M1 to M3, up to the quantiles.
-- One row per (round_id, scorer, metric, arm, baseline).
-- Public.
-- variance, dof: of the difference on these tasks: M1, or M3 if trials are independent. Null with
-- a single lane or trial.
-- new_task_variance: if trials are independent, M3's variance for new tasks; otherwise what M2
-- adds for them. Null with a single task.
-- lane_variance: the two arms' mean variance between lanes, from which M7 plans.
-- lowest_difference, highest_difference: with the excluded cells filled in at their extremes.
-- task_set: the same for rounds that compare the same tasks.
create or replace view round_differences as
with filled_in as (
    select
        round_id,
        scorer,
        metric,
        arm,
        baseline,
        min(difference) as lowest_difference,
        max(difference) as highest_difference
    from pair_terms
    group by all
)

select
    terms.round_id,
    terms.scorer,
    terms.metric,
    terms.arm,
    terms.baseline,
    terms.difference,
    case
        when terms.is_independent then terms.trial_variance + terms.variance_floor
        else terms.v_a + terms.v_b
    end as variance,  -- noqa: RF04
    case
        when terms.is_independent then nullif(terms.task_count - 1, 0)
        when terms.v_a + terms.v_b > 0 then least(
            pow(terms.v_a + terms.v_b, 2)
            / nullif(
                pow(terms.v_a, 2) / (terms.lanes_a - 1) + pow(terms.v_b, 2) / (terms.lanes_b - 1), 0
            ),
            2 * (least(terms.lanes_a, terms.lanes_b) - 1)
        )
    end as dof,
    case
        when terms.task_count < 2 then null
        when terms.is_independent
            then
                terms.task_variance
                + pow(terms.flag_range, 2)
                / terms.task_count
                * (1 / terms.cells_a + 1 / terms.cells_b)
        else greatest(0, terms.task_variance - terms.residual_variance)
    end as new_task_variance,
    (terms.spread_a + terms.spread_b) / 2 as lane_variance,
    terms.variance_floor,
    filled_in.lowest_difference,
    filled_in.highest_difference,
    terms.mean_a as arm_mean,
    terms.mean_b as baseline_mean,
    terms.lanes_a as arm_lanes,
    terms.lanes_b as baseline_lanes,
    terms.task_count,
    terms.task_set,
    terms.max_value,
    terms.higher_is_better,
    terms.is_independent,
    terms.created_at
from pair_terms as terms
inner join filled_in using (round_id, scorer, metric, arm, baseline)
where terms.scenario = 'observed';
