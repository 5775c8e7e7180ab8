-- Which renames are in force?
-- One row per (round_id, lane_id, subject).
-- round_id: null for an alias, which holds in every round.
-- subject: the arm that is renamed. If it was a configuration, that configuration's present name.
create or replace view arm_renames as
with followed as (
    select
        corrections.seq,
        corrections.round_id,
        corrections.lane_id,
        coalesce(present.arm, corrections.subject) as subject,
        corrections.new_value
    from corrections
    left join configuration_names as past
        on corrections.seq = past.rename_seq and corrections.subject = past.arm
    left join configuration_names as present
        on past.setup_id = present.setup_id and present.rename_seq is null
    where corrections.correction = 'rename_arm'
)

select round_id, lane_id, subject, new_value from followed
qualify row_number() over (partition by round_id, lane_id, subject order by seq desc) = 1;
