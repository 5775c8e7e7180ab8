-- Which arms may not use the tool under test?
-- One row per (round_id, arm).
-- The declared `control_arms`; else the baseline of a round with two arms; else the arms with a
-- conventional name. A name that is no longer in use is followed through renames and aliases.
create or replace view control_arms as
with arms as (
    select distinct round_id, arm from lanes
    where not is_judge
),

basis as (
    select
        opened.round_id, opened.seq, opened.baseline,
        case
            when (current_facts.body ->> 'control_arms_count') is not null then 'declared'
            when opened.baseline is not null and count(distinct arms.arm) = 2 then 'baseline'
            else 'convention'
        end as known_by
    from current_rounds as opened
    inner join arms using (round_id)
    left join current_facts using (seq)
    group by opened.round_id, opened.seq, opened.baseline, current_facts.body
),

named as (
    select basis.round_id, listed_items.item as arm
    from basis
    inner join listed_items using (seq)
    where listed_items.list_name = 'control_arms'
    union all
    select round_id, baseline as arm from basis
    where known_by = 'baseline'
    union all
    select control_names.round_id, control_names.arm
    from control_names
    inner join basis on control_names.round_id = basis.round_id and basis.known_by = 'convention'
)

select distinct
    named.round_id,
    coalesce(arms.arm, aliased.new_value, renames.new_value, named.arm) as arm
from named
left join arms using (round_id, arm)
left join arm_renames as renames
    on named.round_id = renames.round_id and named.arm = renames.subject
left join arm_renames as aliased
    on aliased.round_id is null and coalesce(renames.new_value, named.arm) = aliased.subject;
