-- Which commands does a result list, though no call in the lane's transcript runs them?
-- One row per result and command.
-- Flag: doubt.
-- Arguments are not compared, since agents shorten them.
create or replace view unseen_command as
select distinct
    claimed.round_id, claimed.lane_id, claimed.task_id, claimed.source_path, claimed.line_no,
    'lists "' || claimed.item || '" as run, but no call in its transcript runs it' as detail
from claimed_commands as claimed
left join witnessed_calls as calls
    on
        claimed.round_id = calls.round_id
        and claimed.lane_id = calls.lane_id
        and instr(concat_ws(' ', calls.tool, calls.command), claimed.program_name) > 0
        and instr(concat_ws(' ', calls.tool, calls.command), claimed.subcommand) > 0
where
    claimed.program_name <> ''
    and calls.seq is null
    and not (claimed.has_scripted and claimed.subcommand = '');
