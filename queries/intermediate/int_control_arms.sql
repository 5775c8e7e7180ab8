-- Which arms may not use the tool under test?
-- One row per (round_id, arm).
-- The declared `control_arms`; else the baseline of a round with two arms; else the arms with a
-- conventional name. A name that is no longer in use is followed through renames and aliases.
create or replace view int_control_arms as
with arms as (
    select distinct round_id, arm, recorded_arm from lanes
    where not is_judge
),

basis as (
    select
        stg_rounds.round_id,
        stg_rounds.seq,
        stg_rounds.baseline,
        case
            when (stg_facts.body ->> 'control_arms_count') is not null then 'declared'
            when stg_rounds.baseline is not null and count(distinct arms.arm) = 2 then 'baseline'
            else 'convention'
        end as known_by
    from stg_rounds
    inner join arms on stg_rounds.round_id = arms.round_id
    left join stg_facts on stg_rounds.seq = stg_facts.seq
    group by stg_rounds.round_id, stg_rounds.seq, stg_rounds.baseline, stg_facts.body
),

arm_names as (
    select round_id, arm from arms
    union distinct
    select round_id, recorded_arm as arm from arms
),

named as (
    select basis.round_id, stg_mentions.item as arm
    from basis
    inner join stg_mentions on basis.seq = stg_mentions.seq
    where stg_mentions.list_name = 'control_arms'
    union all
    select round_id, baseline as arm from basis
    where known_by = 'baseline'
    union all
    select arm_names.round_id, arm_names.arm
    from arm_names
    inner join basis on arm_names.round_id = basis.round_id and basis.known_by = 'convention'
    where regexp_matches(lower(arm_names.arm), '^(no[_-]|without|control|baseline$|direct$)')
),

renames as (
    select round_id, subject, new_value from corrections
    where is_in_force and correction = 'rename_arm'
)

select distinct
    named.round_id,
    coalesce(arms.arm, aliased.new_value, renames.new_value, named.arm) as arm
from named
left join arms on named.round_id = arms.round_id and named.arm = arms.arm
left join renames on named.round_id = renames.round_id and named.arm = renames.subject
left join renames as aliased
    on aliased.round_id is null and coalesce(renames.new_value, named.arm) = aliased.subject;
