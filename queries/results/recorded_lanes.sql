-- What do the files say of each lane?
-- One row per (round_id, lane_id).
-- recorded_arm: the name of its configuration, unless a person named its arm. The plan outranks
-- the agent's own word.
-- model: as planned or reported, else as the harness saw it run.
-- A lane is gone once every one of its results has been replaced from another lane.
create or replace view recorded_lanes as
with mentioned as (
    select
        round_id,
        lane_id,
        kind,
        arm,
        case when kind like 'lane%' then body ->> 'model' end as model,
        seq
    from current_facts
    where
        kind in (
            'lane_assigned', 'lane_reported', 'lane_finished', 'task_result', 'check_result',
            'token_usage'
        )
    union all
    select
        round_id,
        lane_id,
        case when is_lane_stream then 'stream' when is_arm_named then 'file' else 'guess' end
            as kind,
        given_arm as arm,
        null as model,
        seq
    from current_sources
    where lane_id is not null and names_its_lanes is not true
),

recorded as (
    select
        round_id,
        lane_id,
        coalesce(
            arg_max(arm, seq) filter (where kind = 'lane_assigned'),
            arg_max(arm, seq) filter (where arm is not null and kind <> 'guess'),
            arg_max(arm, seq) filter (where arm is not null)
        ) as stated_arm,
        coalesce(
            arg_max(model, seq) filter (where model is not null and kind <> 'lane_finished'),
            arg_max(model, seq) filter (where model is not null)
        ) as model,
        bool_or(kind = 'lane_assigned') as is_planned,
        bool_or(kind in ('lane_reported', 'task_result', 'check_result')) as has_result,
        bool_or(kind = 'stream') as has_stream
    from mentioned
    group by round_id, lane_id
    having bool_or(kind <> 'lane_finished')
),

emptied as (
    select round_id, stated_lane_id as lane_id from keyed_results
    where has_own_id
    except
    select round_id, lane_id from keyed_results
    where is_current
)

select
    recorded.round_id,
    recorded.lane_id,
    coalesce(labelled.stated_arm, configured.arm, recorded.stated_arm) as recorded_arm,
    recorded.model,
    recorded.is_planned,
    recorded.has_result,
    recorded.has_stream
from recorded
left join configured_lanes as configured using (round_id, lane_id)
left join recorded as labelled
    on configured.round_id = labelled.round_id and configured.labelled_lane_id = labelled.lane_id
left join emptied on recorded.round_id = emptied.round_id and recorded.lane_id = emptied.lane_id
where emptied.lane_id is null;
