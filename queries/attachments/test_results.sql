-- How did each test of each attempt's check end?
-- One row per (attempt_id, test).
-- Public.
-- From CTRF, JUnit XML, or the harness's own list. A check that wrote both is read once, as CTRF.
-- test: in a trial of several steps, its step and its name.
-- status: `passed`, `failed` (errors too) or `skipped`. Tests that share a name fail if one does.
-- message: why it failed, as far as the report says.
create or replace view test_results as
with found as (
    select tests.*, files.round_id, files.source_path from packed_tests as tests
    inner join current_sources as files on tests.source_seq = files.seq
),

owned as (
    select
        files.attempt_id, source_path, found.seq, found.part_no, found.test, found.status,
        found.message
    from found
    inner join attempt_files as files using (round_id, source_path)
    where found.lane_id is null
    union all
    select
        results.attempt_id, source_path, found.seq, found.part_no, found.test, found.status,
        found.message
    from found
    inner join attempt_results as results using (round_id, source_path, task_id)
    where found.lane_id = results.stated_lane_id
),

staged as (
    select
        attempt_id, seq, part_no, test as test_name, status, message, source_path,
        regexp_extract(source_path, '/steps/([^/]+/)verifier/', 1) as step_name,
        case status when 'failed' then 1 when 'passed' then 2 else 3 end as gravity
    from owned
),

chosen as (
    select * from staged
    qualify rank() over (
        partition by attempt_id, step_name order by ends_with(source_path, '.xml')
    ) = 1
)

select attempt_id, step_name || test_name as test, status, message, source_path from chosen
qualify row_number() over (
    partition by attempt_id, step_name, test_name order by gravity, seq, part_no
) = 1;
