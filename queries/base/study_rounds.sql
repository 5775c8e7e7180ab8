-- Which rounds belong to a study, and what does each say of its rule?
-- One row per (round_id).
create or replace view study_rounds as
select
    round_id,
    seq,
    body ->> 'study_id' as study_id,
    cast(body ->> 'round_no' as bigint) as round_no,
    body ->> 'rule' as stopping_rule,
    body ->> 'scope' as study_scope,
    cast(body ->> 'max_rounds' as bigint) as max_rounds,
    cast(body ->> 'budget_usd' as double) as budget_usd,
    body ->> 'baseline' as baseline,
    body ->> 'primary_arm' as primary_arm,
    body ->> 'primary_metric' as primary_metric,
    body ->> 'primary_scorer' as primary_scorer
from current_facts
where kind = 'study_round'
qualify row_number() over (partition by round_id order by seq desc) = 1;
