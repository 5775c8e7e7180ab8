-- Which metrics of 1 or 0 does a question add? None, unless it names a behaviour.
-- One row per (round_id, lane_id, task_id, metric).
-- They take every step of every log to work out, which no other comparison should wait for.
create or replace view extra_metrics as
select
    round_id, lane_id, task_id, is_valid, scorer as metric, 0 as amount, true as higher_is_better
from outcomes
where false;
