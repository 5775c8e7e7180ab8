-- Which files does a result list as opened, though no call in the lane's transcript names them?
-- One row per result and file.
-- Flag: doubt.
-- The last part of the path is enough, since a call may name the file from any folder.
create or replace view unseen_file as
with listed as (
    select
        claims.*,
        named_paths.file_path,
        lower(regexp_extract(named_paths.file_path, '^([^ ]*/)?([^/ :#]+)', 2)) as file_name
    from claimed_results as claims
    inner join witnessed_lanes as witnessed using (round_id, lane_id)
    inner join named_paths using (seq)
    where
        named_paths.list_name = 'files_opened' and named_paths.file_path not like '%*%'
        and not witnessed.has_swept
)

select
    listed.round_id, listed.lane_id, listed.task_id, listed.source_path, listed.line_no,
    'lists ' || listed.file_path || ' as opened, but no call in its transcript names it' as detail
from listed
left join witnessed_calls as calls
    on
        listed.round_id = calls.round_id
        and listed.lane_id = calls.lane_id
        and instr(
            lower(concat_ws(' ', calls.command, array_to_string(calls.files, ' '))),
            listed.file_name
        ) > 0
-- Agents are handed their instruction files without a call.
where calls.seq is null and listed.file_name not in ('', 'agents.md', 'claude.md');
