-- Which files of the answer key did each lane find, of the lanes that list files at all?
-- One row per (round_id, lane_id, task_id, expected_file).
create or replace view sought_files as
with found as (
    select distinct seq, expected_file from listed_files
)

select
    claims.round_id, claims.lane_id, claims.task_id, claims.source_path, claims.line_no,
    wanted.expected_file,
    wanted.source_path as key_path,
    wanted.line_no as key_line_no,
    found.seq is not null as is_found,
    count(*) over (partition by claims.round_id, claims.task_id, wanted.expected_file)
        as lane_count,
    count(found.seq) over (partition by claims.round_id, claims.task_id, wanted.expected_file)
        as finder_count
from claimed_results as claims
inner join localization using (round_id, lane_id, task_id)
inner join key_files as wanted using (round_id, task_id)
left join found on claims.seq = found.seq and wanted.expected_file = found.expected_file
where localization.found_count is not null;
