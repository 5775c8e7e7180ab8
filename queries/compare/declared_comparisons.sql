-- Which comparison did each round or its study name before the data, in the arms' present names?
-- One row per (round_id).
create or replace view declared_comparisons as
with declared as (
    select
        round_id,
        study.study_id,
        coalesce(study.primary_metric, own.primary_metric) as primary_metric,
        coalesce(study.primary_scorer, own.primary_scorer) as primary_scorer,
        case when study.study_id is null then own.primary_arm else study.primary_arm end as arm,
        coalesce(study.baseline, own.baseline) as against
    from current_rounds as own
    left join study_rounds as study using (round_id)
)

select
    declared.round_id,
    declared.study_id,
    declared.primary_metric,
    declared.primary_scorer,
    min(lanes.arm) filter (where lanes.recorded_arm = declared.arm) as primary_arm,
    min(lanes.arm) filter (where lanes.recorded_arm = declared.against) as baseline
from declared
left join lanes using (round_id)
group by declared.round_id, declared.study_id, declared.primary_metric, declared.primary_scorer;
