-- What do a result's dimensions add up to, and out of how much?
-- One row per (seq).
-- A result is on its round's scale if it has only, or all, of the declared dimensions: a missing
-- one is 0 and an extra one is ignored. Any other result is on a scale of its own.
create or replace view int_rubric_scores as
with declared as (
    select
        stg_points.round_id,
        stg_points.dimension,
        stg_points.points as max_points
    from stg_points
    inner join stg_rounds on stg_points.seq = stg_rounds.seq
),

scales as (
    select
        round_id,
        count(*) as dimension_count,
        sum(max_points) as max_score
    from declared
    group by round_id
),

summed as (
    select
        stg_results.seq,
        stg_results.round_id,
        count(*) as given_count,
        count(declared.dimension) as declared_count,
        sum(stg_points.points) as given_sum,
        sum(stg_points.points) filter (where declared.dimension is not null) as declared_sum,
        sum(coalesce(declared.max_points, stg_results.dimension_max)) as given_max,
        bool_or(
            stg_points.points < 0
            or stg_points.points > coalesce(declared.max_points, stg_results.dimension_max)
        ) as is_off_scale
    from stg_points
    inner join stg_results on stg_points.seq = stg_results.seq
    left join declared
        on stg_points.round_id = declared.round_id and stg_points.dimension = declared.dimension
    group by stg_results.seq, stg_results.round_id
)

select
    summed.seq,
    case
        when summed.declared_count = scales.dimension_count then summed.declared_sum
        else summed.given_sum
    end as score,
    case
        when summed.declared_count in (summed.given_count, scales.dimension_count)
            then scales.max_score
        else summed.given_max
    end as max_score,
    summed.is_off_scale
from summed
left join scales on summed.round_id = scales.round_id;
