-- Does a round have more than the agents' own word for every lane and task?
-- One row per (round_id).
-- has_capture: every lane has events of its agent's, under any type, or a transcript with calls.
-- is_fully_scored: every task that counts has a judge's or a check's verdict. The protocol is
-- content with one adjudication for each lane.
create or replace view round_evidence as
with cells as (
    select
        round_id,
        bool_or(scorer <> 'self') or not bool_or(is_valid) as is_backed
    from outcomes
    group by round_id, lane_id, task_id
),

scored as (
    select round_id, bool_and(is_backed) as is_fully_scored from cells
    group by round_id
),

logged as (
    select distinct round_id, lane_id from line_tallies
    where kind = 'call_seen'
),

captured as (
    select
        round_lanes.round_id,
        bool_and(round_lanes.all_agent_event_count > 0 or logged.lane_id is not null) as has_capture
    from round_lanes
    left join logged using (round_id, lane_id)
    where round_lanes.arm is distinct from 'adjudication'
    group by round_lanes.round_id
)

select
    current_rounds.round_id,
    coalesce(captured.has_capture, false) as has_capture,
    coalesce(scored.is_fully_scored, false) as is_fully_scored
from current_rounds
left join captured using (round_id)
left join scored using (round_id);
