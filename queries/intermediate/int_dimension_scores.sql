-- What did each scorer give each dimension of a task? Several judges give their mean.
-- One row per (round_id, lane_id, task_id, scorer, dimension).
create or replace view int_dimension_scores as
with declared as (
    select
        stg_points.round_id,
        stg_points.dimension,
        stg_points.points as max_points
    from stg_points
    inner join stg_rounds on stg_points.seq = stg_rounds.seq
)

select
    int_results.round_id,
    int_results.lane_id,
    int_results.task_id,
    int_results.scorer,
    stg_points.dimension,
    avg(stg_points.points) as points,
    max(coalesce(declared.max_points, stg_results.dimension_max)) as max_points
from int_results
inner join stg_results on int_results.seq = stg_results.seq
inner join stg_points on int_results.seq = stg_points.seq
left join declared
    on stg_points.round_id = declared.round_id and stg_points.dimension = declared.dimension
where not int_results.is_blank
group by all;
