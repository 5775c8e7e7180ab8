-- What does each round declare about itself?
-- One row per (round_id).
create or replace view current_rounds as
with known as (
    select distinct round_id from current_sources
),

opened as (
    select
        seq,
        round_id,
        occurred_at,
        tool,
        body
    from current_facts
    where kind = 'round_opened'
    qualify row_number() over (partition by round_id order by seq desc) = 1
)

select
    known.round_id,
    opened.seq,
    opened.occurred_at as created_at,
    coalesce(opened.body ->> 'design', 'lanes') as design,
    opened.body ->> 'primary_metric' as primary_metric,
    opened.body ->> 'primary_scorer' as primary_scorer,
    opened.body ->> 'primary_arm' as primary_arm,
    opened.body ->> 'baseline' as baseline,
    opened.tool,
    coalesce(cast(opened.body ->> 'is_synthetic' as boolean), false) as is_synthetic
from known
left join opened using (round_id);
