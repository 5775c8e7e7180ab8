-- Which rounds of a study compare two arms, and how finely have their values differed so far?
-- One row per (pair_id).
-- look: how many of the study's rounds have compared them, with this one.
-- step: the smallest gap so far between two values of one task in one round. While all have been
-- equal it is the top of the scale, or 0 if there is none.
create or replace view study_pairs as
with gaps as (
    select pair_id, y - lag(y) over (partition by pair_id, task_id order by y) as gap
    from paired_cells
),

smallest as (
    -- A smaller gap is an error of rounding.
    select pair_id, min(gap) as step from gaps
    where gap > 1e-9
    group by pair_id
)

select
    pair_terms.pair_id,
    study_rounds.study_id, study_rounds.stopping_rule, pair_terms.round_id,
    pair_terms.scorer, pair_terms.metric, pair_terms.arm, pair_terms.baseline, pair_terms.max_value,
    pair_terms.difference,
    least(pair_terms.cells_a, pair_terms.cells_b) as cell_count,
    count(*) over so_far as look,
    coalesce(min(smallest.step) over so_far, pair_terms.max_value, 0) as step
from pair_terms
inner join study_rounds on pair_terms.round_id = study_rounds.round_id
left join smallest on pair_terms.pair_id = smallest.pair_id
where pair_terms.scenario = 'observed'
window so_far as (
    partition by
        study_rounds.study_id,
        pair_terms.scorer, pair_terms.metric, pair_terms.arm, pair_terms.baseline,
        pair_terms.max_value
    order by study_rounds.round_no, pair_terms.round_id
    rows between unbounded preceding and current row
);
