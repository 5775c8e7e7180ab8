-- For which attempts can each behaviour be told, and does the attempt show it?
-- One row per (attempt_id, behaviour).
-- An attempt without a call on record is unknown, not free of it: some logs hold no calls.
-- is_shared: some of its steps are shared with other attempts of its lane.
create or replace view behaviour_values as
with recorded as (
    select
        attempt_id,
        bool_or(kind = 'call') as has_calls,
        bool_or(kind = 'call' and is_failed is not null) as has_failures,
        bool_or(role <> 'program') as has_steps,
        bool_or(is_shared and role <> 'program') as is_shared
    from step_outline
    group by attempt_id
)

select
    recorded.attempt_id, places.round_id, places.lane_id, places.task_id, known.behaviour,
    known.higher_is_better, recorded.is_shared, behaviours.step_no,
    behaviours.step_no is not null as is_seen
from recorded
inner join attempt_places as places on recorded.attempt_id = places.attempt_id
cross join known_behaviours as known
left join behaviours
    on recorded.attempt_id = behaviours.attempt_id and known.behaviour = behaviours.behaviour
where
    behaviours.step_no is not null
    or known.needs = 'steps' and recorded.has_steps
    or known.needs = 'calls' and recorded.has_calls
    or known.needs = 'failures' and recorded.has_failures
    or known.needs = 'tool' and recorded.has_calls
    and places.round_id in (select studied_tools.round_id from studied_tools);
