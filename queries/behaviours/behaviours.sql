-- Which behaviours does each attempt show?
-- One row per (attempt_id, behaviour).
-- Public.
-- behaviour: one that comes with Roundledger, or the name of a saved search.
-- step_no: the first step that shows it.
create or replace view behaviours as
select attempt_id, behaviour, step_no from detected_behaviours
union all
select attempt_id, behaviour, step_no from saved_behaviours;
