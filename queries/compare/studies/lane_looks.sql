-- What does a study of lanes know after each of its rounds? Method M6, up to the quantile.
-- One row per (round_id, scorer, metric, arm, baseline).
-- value_count: how many values of each arm it rests on.
-- round_variance: of the rounds' differences. It is at least what it would be if they were all
-- equal, except that one value of one lane had differed by one step.
create or replace view lane_looks as
select
    study_id, round_id, scorer, metric, arm, baseline, max_value, look,
    cast(sum(cell_count) over so_far as bigint) as value_count,
    avg(difference) over so_far as difference,
    case
        when look > 1 then greatest(
            var_samp(difference) over so_far,
            pow(step, 2) * avg(pow(cell_count, -2)) over so_far / look
        )
    end as round_variance
from study_pairs
where stopping_rule = 'rounds'
window so_far as (
    partition by study_id, scorer, metric, arm, baseline, max_value
    order by look
    rows between unbounded preceding and current row
);
