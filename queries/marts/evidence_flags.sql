-- Where does the ledger not bear out what a round claims?
-- One row per finding of the audit.
-- lane_id, task_id: null if the finding is about more than one.
-- source_path, line_no: where the evidence stands; the first place, if there are several.
-- severity: `breach` (a rule was broken), `doubt` (a claim lacks backing) or `note`.
-- Judges, and lanes that an operator excluded, raise nothing.
create or replace view evidence_flags as
with raised as (
    select * from int_flag_changed_states
    union all
    select * from int_flag_control_tool_use
    union all
    select * from int_flag_dangling_refs
    union all
    select * from int_flag_fixtures
    union all
    select * from int_flag_key_files
    union all
    select * from int_flag_missing_capture
    union all
    select * from int_flag_one_arm_timings
    union all
    select * from int_flag_rewritten_streams
    union all
    select * from int_flag_timestamps
    union all
    select * from int_flag_trespasses
    union all
    select * from int_flag_unseen_commands
    union all
    select * from int_flag_unseen_files
    union all
    select * from int_flag_unseen_tests
    union all
    select * from int_flag_untested_patches
)

select
    raised.round_id,
    raised.lane_id,
    raised.task_id,
    raised.flag,
    raised.detail,
    raised.source_path,
    raised.line_no,
    raised.severity
from raised
left join lanes on raised.round_id = lanes.round_id and raised.lane_id = lanes.lane_id
where lanes.exclusion_reason is null and not coalesce(lanes.is_judge, false);
