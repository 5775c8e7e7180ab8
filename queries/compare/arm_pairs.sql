-- Which two arms can be set side by side in a round?
-- One row per (pair_id).
-- scenario: `observed`; and where cells are excluded, `lowest` and `highest`, which fill those
-- cells in so as to move the difference as far as they could.
create or replace view arm_pairs as
with present as (
    select
        round_id,
        scorer,
        metric,
        arm,
        count(*) filter (where not is_valid) as excluded_count
    from metric_cells
    group by round_id, scorer, metric, arm
),

scenarios as (
    select unnest(['observed', 'lowest', 'highest']) as scenario
)

select
    row_number() over (
        order by a.round_id, a.scorer, a.metric, a.arm, b.arm, scenarios.scenario
    ) as pair_id,
    a.round_id,
    a.scorer,
    a.metric,
    a.arm,
    b.arm as baseline,
    scenarios.scenario
from present as a
inner join present as b
    on a.round_id = b.round_id and a.scorer = b.scorer and a.metric = b.metric and a.arm <> b.arm
cross join scenarios
where scenarios.scenario = 'observed' or a.excluded_count + b.excluded_count > 0;
