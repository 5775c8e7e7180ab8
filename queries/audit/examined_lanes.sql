-- Which lanes do the fairness flags look at? A comparison narrows this to its own.
-- One row per (round_id, lane_id).
-- model: in lower case and without its provider, since harnesses differ in how they write it.
create or replace view examined_lanes as
select round_id, arm, lane_id, regexp_extract(lower(model), '([^/]*)$', 1) as model
from lanes
where arm is not null and not is_judge and exclusion_reason is null;
