-- Which cells of a pair repeat an attempt that the same comparison has in another lane or round?
-- One row per (pair_id, lane_id, task_id).
-- An attempt enters at the first place where it meets the other arm on its task. So one baseline
-- can serve beside a different arm, or different tasks, in each round.
create or replace view repeated_cells as
with copied as (
    select round_id, lane_id, task_id, attempt_key, place_no from scored_attempts
    where attempt_key in (
        select later.attempt_key from scored_attempts as later
        where later.place_no > 1
    )
),

cells as (
    select
        observed.round_id, observed.scorer, observed.metric, observed.arm, observed.baseline,
        metric_cells.lane_id, metric_cells.task_id, metric_cells.arm as own_arm,
        metric_cells.is_valid
    from metric_cells
    inner join arm_pairs as observed using (round_id, scorer, metric)
    where
        observed.scenario = 'observed'
        and metric_cells.arm in (observed.arm, observed.baseline)
        and metric_cells.task_id in (select copied.task_id from copied)
),

met as (
    select
        *,
        coalesce(
            min(case when is_valid then own_arm end) over task
            <> max(case when is_valid then own_arm end) over task,
            false
        ) as has_both_arms
    from cells
    window task as (partition by round_id, scorer, metric, arm, baseline, task_id)
),

placed as (
    select
        met.*,
        row_number() over (
            partition by
                met.scorer, met.metric, met.arm, met.baseline, met.own_arm, copied.attempt_key
            order by met.has_both_arms desc, copied.place_no asc
        ) as place_no
    from met
    inner join copied using (round_id, lane_id, task_id)
)

select arm_pairs.pair_id, placed.round_id, placed.lane_id, placed.task_id
from placed
inner join arm_pairs using (round_id, scorer, metric, arm, baseline)
where placed.place_no > 1;
