-- Which files of the answer key did a lane miss, where the key is not in doubt?
-- One row per lane and missed file.
-- Flag: note.
create or replace view missed_key_file as
select
    round_id, lane_id, task_id, source_path, line_no,
    'lists ' || expected_file || ' neither as opened nor as correct; '
    || finder_count || ' of ' || lane_count || ' lanes found it' as detail
from sought_files
where not is_found and (finder_count > 0 or lane_count = 1);
