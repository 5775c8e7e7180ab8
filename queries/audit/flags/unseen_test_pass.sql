-- Which lanes say that tests passed, though their transcript shows no test run that did?
-- One row per (round_id, lane_id, task_id).
-- Flag: doubt.
create or replace view unseen_test_pass as
with claimed as (
    select
        said.seq, said.round_id, said.lane_id, said.task_id, said.source_path, said.line_no,
        said.command
    from patch_steps as steps
    inner join agent_lines as said using (seq)
    -- An event that gives no outcome claims a run, not a pass.
    where
        steps.step = 'test'
        and (not said.is_failed or regexp_matches(lower(said.event_type), 'pass'))
    union all
    select seq, round_id, lane_id, task_id, source_path, line_no, command
    from claimed_commands
    where
        regexp_matches(lower(item), 'test.*[ (:]pass(ed|es|ing)?($|[ ),.])')
        and not regexp_matches(lower(item), 'fail')
)

select
    claimed.round_id,
    claimed.lane_id,
    claimed.task_id,
    'says that tests passed, but its transcript shows no successful test run' as detail,
    arg_min(claimed.source_path, claimed.seq) as source_path,
    arg_min(claimed.line_no, claimed.seq) as line_no
from claimed
inner join witnessed_lanes as witnessed using (round_id, lane_id)
left join witnessed_calls as calls
    on
        claimed.round_id = calls.round_id
        and claimed.lane_id = calls.lane_id
        and not coalesce(calls.is_failed, false)
        and (instr(calls.command, claimed.command) > 0 or instr(claimed.command, calls.command) = 1)
where not witnessed.has_tested and calls.seq is null
group by claimed.round_id, claimed.lane_id, claimed.task_id;
