-- What do a result's dimensions add up to, and out of how much?
-- One row per (seq).
-- A result is on its round's scale if it has only, or all, of the declared dimensions: a missing
-- one is 0 and an extra one is ignored. Any other result is on a scale of its own.
create or replace view rubric_scores as
with scales as (
    select
        round_id,
        count(*) as dimension_count,
        sum(max_points) as max_score
    from declared_dimensions
    group by round_id
),

summed as (
    select
        stated_results.seq,
        stated_results.round_id,
        count(*) as given_count,
        count(declared.dimension) as declared_count,
        sum(scored.points) as given_sum,
        sum(scored.points) filter (where declared.dimension is not null) as declared_sum,
        sum(coalesce(declared.max_points, stated_results.dimension_max)) as given_max,
        bool_or(
            scored.points < 0
            or scored.points > coalesce(declared.max_points, stated_results.dimension_max)
        ) as is_off_scale
    from dimension_points as scored
    inner join stated_results using (seq)
    left join declared_dimensions as declared
        on scored.round_id = declared.round_id and scored.dimension = declared.dimension
    group by stated_results.seq, stated_results.round_id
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
left join scales using (round_id);
