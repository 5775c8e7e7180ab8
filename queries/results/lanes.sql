-- Which lanes does a round have, and in which arm is each?
-- One row per (round_id, lane_id).
-- Public.
-- arm: after renames and aliases; null if nothing names it.
-- recorded_arm: as the files say. The plan outranks the agent's own word.
-- exclusion_reason: why an operator excluded the whole lane.
create or replace view lanes as
with mentioned as (
    select
        round_id,
        lane_id,
        kind,
        arm,
        case when kind in ('lane_assigned', 'lane_reported') then body ->> 'model' end as model,
        seq
    from current_facts
    where kind in ('lane_assigned', 'lane_reported', 'task_result', 'check_result', 'token_usage')
    union all
    select
        round_id,
        lane_id,
        case when is_lane_stream then 'stream' else 'file' end as kind,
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
            arg_max(arm, seq) filter (where arm is not null)
        ) as recorded_arm,
        arg_max(model, seq) filter (where model is not null) as model,
        bool_or(kind = 'lane_assigned') as is_planned,
        bool_or(kind in ('lane_reported', 'task_result', 'check_result')) as has_result,
        bool_or(kind = 'stream') as has_stream
    from mentioned
    group by round_id, lane_id
),

renames as (
    select * from corrections
    where is_in_force and correction = 'rename_arm'
),

renamed as (
    select
        recorded.*,
        coalesce(of_lane.new_value, of_arm.new_value, recorded.recorded_arm) as round_arm
    from recorded
    left join renames as of_lane using (round_id, lane_id)
    left join renames as of_arm
        on recorded.round_id = of_arm.round_id and recorded.recorded_arm = of_arm.subject
)

select
    renamed.round_id,
    renamed.lane_id,
    coalesce(aliased.new_value, renamed.round_arm) as arm,
    renamed.recorded_arm,
    renamed.model,
    coalesce(coalesce(aliased.new_value, renamed.round_arm) = 'adjudication', false) as is_judge,
    renamed.is_planned,
    renamed.has_result,
    renamed.has_stream,
    corrections.reason as exclusion_reason
from renamed
left join renames as aliased on aliased.round_id is null and renamed.round_arm = aliased.subject
left join corrections
    on
        renamed.round_id = corrections.round_id
        and renamed.lane_id = corrections.lane_id
        and corrections.task_id is null
        and corrections.correction = 'exclude'
        and corrections.is_in_force;
