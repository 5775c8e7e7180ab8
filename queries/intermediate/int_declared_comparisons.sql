-- Which comparison did each round name before its data, in the arms' present names?
-- One row per (round_id).
create or replace view int_declared_comparisons as
select
    stg_rounds.round_id,
    stg_rounds.primary_metric,
    min(lanes.arm) filter (where lanes.recorded_arm = stg_rounds.primary_arm) as primary_arm,
    min(lanes.arm) filter (where lanes.recorded_arm = stg_rounds.baseline) as baseline
from stg_rounds
left join lanes on stg_rounds.round_id = lanes.round_id
group by stg_rounds.round_id, stg_rounds.primary_metric;
