-- Which cells of a pair repeat an attempt that the same comparison has in another lane or round?
-- One row per (pair_id, lane_id, task_id).
-- Only rounds with both arms count, so one baseline can serve beside a different arm in each round.
create or replace view repeated_cells as
with copied as (
    select round_id, arm, lane_id, task_id, attempt_key, place_no from scored_attempts
    where attempt_key in (
        select later.attempt_key from scored_attempts as later
        where later.place_no > 1
    )
),

paired as (
    select
        observed.round_id, observed.scorer, observed.metric, observed.arm, observed.baseline,
        copied.lane_id, copied.task_id,
        row_number() over (
            partition by
                observed.scorer, observed.metric, observed.arm, observed.baseline,
                copied.arm, copied.attempt_key
            order by copied.place_no
        ) as place_no
    from copied
    inner join arm_pairs as observed
        on copied.round_id = observed.round_id and copied.arm in (observed.arm, observed.baseline)
    where observed.scenario = 'observed'
)

select arm_pairs.pair_id, paired.round_id, paired.lane_id, paired.task_id
from paired
inner join arm_pairs using (round_id, scorer, metric, arm, baseline)
where paired.place_no > 1;
