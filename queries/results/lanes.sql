-- Which lanes does a round have, and in which arm is each?
-- One row per (round_id, lane_id).
-- Public.
-- arm: after renames and aliases; null if nothing names it.
-- recorded_arm: as the files say, before renames and aliases.
-- exclusion_reason: why an operator excluded the whole lane.
create or replace view lanes as
with renamed as (
    select
        recorded.*,
        coalesce(of_lane.new_value, of_arm.new_value, recorded.recorded_arm) as round_arm
    from recorded_lanes as recorded
    left join arm_renames as of_lane using (round_id, lane_id)
    left join arm_renames as of_arm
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
left join arm_renames as aliased on aliased.round_id is null and renamed.round_arm = aliased.subject
left join corrections
    on
        renamed.round_id = corrections.round_id
        and renamed.lane_id = corrections.lane_id
        and corrections.task_id is null
        and corrections.correction = 'exclude'
        and corrections.is_in_force;
