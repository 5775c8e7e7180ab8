-- What did each scorer give each dimension of a task? Several judges give their mean.
-- One row per (round_id, lane_id, task_id, scorer, dimension).
create or replace view dimension_scores as
select
    latest_results.round_id, latest_results.lane_id, latest_results.task_id, latest_results.scorer,
    scored.dimension,
    avg(scored.points) as points,
    max(coalesce(declared.max_points, stated_results.dimension_max)) as max_points
from latest_results
inner join stated_results using (seq)
inner join dimension_points as scored using (seq)
left join declared_dimensions as declared
    on scored.round_id = declared.round_id and scored.dimension = declared.dimension
left join void_verdicts on latest_results.seq = void_verdicts.seq
where not latest_results.is_blank and void_verdicts.seq is null
group by all;
