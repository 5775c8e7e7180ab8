-- In which files do the current results of each attempt stand?
-- One row per (seq).
create or replace view attempt_results as
select
    results.seq, places.attempt_id, round_id, results.source_path, results.scorer,
    results.stated_lane_id, task_id
from keyed_results as results
inner join attempt_places as places using (round_id, lane_id, task_id)
where results.is_current;
