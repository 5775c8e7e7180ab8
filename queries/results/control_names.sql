-- Which of a round's arms are named like a control, now or as recorded?
-- One row per (round_id, arm).
create or replace view control_names as
with named as (
    select round_id, unnest([arm, recorded_arm]) as arm from lanes
    where not is_judge
)

select distinct round_id, arm from named
where regexp_matches(lower(arm), '^(no[_ -]|without|control|baseline$|direct$)');
