-- What does each side of a comparison contribute? The lane is the unit.
-- One row per (pair_id, is_arm).
-- A lane's value x is its mean distance from the middle of the two arms' task means.
create or replace view pair_sides as
with per_lane as (
    select
        pair_id,
        is_arm,
        count(*) as cell_count,
        sum(y) as total,
        avg(y - (arm_mean + baseline_mean) / 2) as x,
        count(*) * var_pop(y - case when is_arm then arm_mean else baseline_mean end)
            as squared_residuals,
        max(max_value) as max_value,
        bool_and(coalesce(y in (0, max_value), false)) as is_all_or_nothing,
        bool_and(higher_is_better) as higher_is_better
    from paired_cells
    group by pair_id, is_arm, lane_id
)

select
    pair_id,
    is_arm,
    count(*) as lane_count,
    cast(sum(cell_count) as bigint) as cell_count,
    sum(total) / sum(cell_count) as mean_value,
    avg(x) as mean_x,
    var_samp(x) as lane_variance,
    sum(squared_residuals) as squared_residuals,
    max(max_value) as max_value,
    bool_and(is_all_or_nothing) as is_all_or_nothing,
    bool_and(higher_is_better) as higher_is_better
from per_lane
group by pair_id, is_arm;
