-- Which files of the answer key did two or more lanes look for, and none find?
-- One row per file.
-- Flag: note.
create or replace view unfound_key_file as
select distinct
    round_id, null as lane_id, task_id, key_path as source_path, key_line_no as line_no,
    'none of ' || lane_count || ' lanes found ' || expected_file || '; check the key' as detail
from sought_files
where finder_count = 0 and lane_count > 1;
