-- Which comparison did each round name before its data, in the arms' present names?
-- One row per (round_id).
create or replace view declared_comparisons as
select
    current_rounds.round_id,
    current_rounds.primary_metric,
    min(lanes.arm) filter (where lanes.recorded_arm = current_rounds.primary_arm) as primary_arm,
    min(lanes.arm) filter (where lanes.recorded_arm = current_rounds.baseline) as baseline
from current_rounds
left join lanes using (round_id)
group by current_rounds.round_id, current_rounds.primary_metric;
