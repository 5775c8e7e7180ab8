-- Which files of the answer key did a lane miss, and which did every lane miss?
-- One row per lane and missed file, or per file if two or more lanes looked and none found it.
create or replace view int_flag_key_files as
with found as (
    select distinct seq, expected_file from int_listed_files
),

sought as (
    select
        claims.round_id,
        claims.lane_id,
        claims.task_id,
        claims.source_path,
        claims.line_no,
        wanted.expected_file,
        wanted.source_path as key_path,
        wanted.line_no as key_line_no,
        found.seq is not null as is_found,
        count(*) over (partition by claims.round_id, claims.task_id, wanted.expected_file)
            as lane_count,
        count(found.seq) over (partition by claims.round_id, claims.task_id, wanted.expected_file)
            as finder_count
    from int_claims as claims
    inner join localization
        on
            claims.round_id = localization.round_id
            and claims.lane_id = localization.lane_id
            and claims.task_id = localization.task_id
    inner join int_key_files as wanted
        on claims.round_id = wanted.round_id and claims.task_id = wanted.task_id
    left join found on claims.seq = found.seq and wanted.expected_file = found.expected_file
    where localization.found_count is not null
)

select
    round_id,
    lane_id,
    task_id,
    'missed_key_file' as flag,
    'lists ' || expected_file || ' neither as opened nor as correct; '
    || finder_count || ' of ' || lane_count || ' lanes found it' as detail,
    source_path,
    line_no,
    'note' as severity
from sought
where not is_found and (finder_count > 0 or lane_count = 1)
union all
select distinct
    round_id,
    cast(null as varchar) as lane_id,
    task_id,
    'unfound_key_file' as flag,
    'none of ' || lane_count || ' lanes found ' || expected_file || '; check the key' as detail,
    key_path as source_path,
    key_line_no as line_no,
    'note' as severity
from sought
where finder_count = 0 and lane_count > 1;
