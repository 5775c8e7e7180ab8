-- Which verdicts are of an earlier run than their lane's latest?
-- One row per (round_id, lane_id, task_id).
-- Flag: doubt.
-- Fairness: A lane ran again after it was judged. Such a verdict does not count; judge again with
--   `roundledger run-round FOLDER --judge AGENT`.
-- A run that ended in an error has nothing to judge.
create or replace view stale_verdict as
select
    stale.round_id, stale.lane_id, stale.task_id,
    arg_min(stale.source_path, stale.seq) as source_path,
    arg_min(stale.line_no, stale.seq) as line_no,
    array_to_string(list_sort(list(coalesce(stale.judge_id, 'the judge'))), ' and ')
    || ' read an earlier run of the lane' as detail
from void_verdicts as stale
left join finished_runs as broken
    on
        stale.round_id = broken.round_id
        and stale.lane_id = broken.lane_id
        and coalesce(stale.task_id = broken.task_id, true)
        and broken.error is not null
where stale.is_stale and broken.lane_id is null
group by stale.round_id, stale.lane_id, stale.task_id;
