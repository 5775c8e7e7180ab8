-- Whose result is still the template: no testimony, no evidence and no points?
-- One row per (round_id, lane_id).
-- has_ended: its agent ran and reported nothing, which is an outcome and no exclusion.
create or replace view unreported_lanes as
with silent as (
    select
        round_id,
        lane_id
    from current_facts
    where kind = 'lane_reported'
    group by round_id, lane_id
    having bool_and((body ->> 'has_testimony') = 'false')
),

ended as (
    select distinct round_id, lane_id from current_facts
    where kind = 'lane_finished'
),

worked as (
    select distinct
        latest_results.round_id,
        latest_results.lane_id
    from latest_results
    inner join agent_accounts using (seq)
    where agent_accounts.has_evidence or latest_results.score <> 0
)

select
    silent.round_id,
    silent.lane_id,
    ended.lane_id is not null as has_ended
from silent
left join ended using (round_id, lane_id)
left join worked using (round_id, lane_id)
where worked.lane_id is null;
