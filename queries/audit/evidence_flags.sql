-- Where does the ledger not bear out what a round claims?
-- One row per finding of the audit.
-- Public.
-- lane_id, task_id: null if the finding is about more than one.
-- source_path, line_no: where the evidence stands; the first place, if there are several.
-- severity: `breach` (a rule was broken), `doubt` (a claim lacks backing) or `note`.
-- Judges, and lanes that an operator excluded, raise nothing.
create or replace view evidence_flags as
select
    raised.round_id,
    raised.lane_id,
    raised.task_id,
    raised.flag,
    raised.detail,
    raised.source_path,
    raised.line_no,
    raised.severity
from raised_flags as raised
left join lanes using (round_id, lane_id)
where lanes.exclusion_reason is null and not coalesce(lanes.is_judge, false);
