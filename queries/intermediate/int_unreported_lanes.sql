-- Whose result is still the template: no testimony, no evidence and no points?
-- One row per (round_id, lane_id).
-- has_ended: its agent ran and reported nothing, which is an outcome and no exclusion.
create or replace view int_unreported_lanes as
with silent as (
    select
        round_id,
        lane_id
    from stg_facts
    where kind = 'lane_reported'
    group by round_id, lane_id
    having bool_and((body ->> 'has_testimony') = 'false')
),

ended as (
    select distinct round_id, lane_id from stg_facts
    where kind = 'lane_finished'
),

worked as (
    select distinct
        int_results.round_id,
        int_results.lane_id
    from int_results
    inner join stg_accounts on int_results.seq = stg_accounts.seq
    where stg_accounts.has_evidence or int_results.score <> 0
)

select
    silent.round_id,
    silent.lane_id,
    ended.lane_id is not null as has_ended
from silent
left join ended on silent.round_id = ended.round_id and silent.lane_id = ended.lane_id
left join worked on silent.round_id = worked.round_id and silent.lane_id = worked.lane_id
where worked.lane_id is null;
