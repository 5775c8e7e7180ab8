-- Which files does a result list as opened, though no call in the lane's transcript names them?
-- One row per result and file.
-- The last part of the path is enough, since a call may name the file from any folder.
create or replace view int_flag_unseen_files as
with listed as (
    select
        claims.round_id,
        claims.lane_id,
        claims.task_id,
        claims.source_path,
        claims.line_no,
        int_paths.file_path,
        lower(regexp_extract(int_paths.file_path, '^([^ ]*/)?([^/ :#]+)', 2)) as file_name
    from int_claims as claims
    inner join int_witnessed_lanes as witnessed
        on claims.round_id = witnessed.round_id and claims.lane_id = witnessed.lane_id
    inner join int_paths on claims.seq = int_paths.seq and int_paths.list_name = 'files_opened'
    where not witnessed.has_swept and int_paths.file_path not like '%*%'
)

select
    listed.round_id,
    listed.lane_id,
    listed.task_id,
    'unseen_file' as flag,
    'lists ' || listed.file_path || ' as opened, but no call in its transcript names it' as detail,
    listed.source_path,
    listed.line_no,
    'doubt' as severity
from listed
left join int_witnessed_calls as calls
    on
        listed.round_id = calls.round_id
        and listed.lane_id = calls.lane_id
        and instr(
            lower(concat_ws(' ', calls.command, array_to_string(calls.files, ' '))),
            listed.file_name
        ) > 0
-- Agents are handed their instruction files without a call.
where calls.seq is null and listed.file_name not in ('', 'agents.md', 'claude.md');
