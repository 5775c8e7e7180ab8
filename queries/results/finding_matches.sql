-- What did each lane find, and which finding of the answer key is that?
-- One row per (round_id, lane_id, task_id, finding_no).
-- Public.
-- finding_no: its place in the lane's list, from 1.
-- finding: its text. Of an object, all the values.
-- expected_id: the first expected finding that it [matches](findings.md#how-a-finding-matches);
-- null if there is none.
create or replace view finding_matches as
select
    results.round_id,
    lanes.arm,
    results.lane_id,
    results.task_id,
    found.finding_no,
    found.finding,
    found.expected_id,
    results.source_path,
    results.line_no
from latest_results as results
inner join matched_findings as found using (seq)
inner join lanes using (round_id, lane_id)
where not lanes.is_judge;
