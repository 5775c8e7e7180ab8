-- Which files that are named like tests did the agent write for itself, to try something out?
-- One row per (attempt_id, file_name).
-- Such as test2.js or test_api.py outside a folder of tests, if the first call to name it wrote it.
create or replace view scratch_scripts as
with written as (
    select attempt_id, file_name, min(step_no) as step_no from changed_files
    where
        how = 'written' and regexp_matches(file_name, '^tests?[0-9_.-]|_test\.(py|js|sh)$')
        and not regexp_matches(path, '(^|/)(tests?|__tests__|spec)/')
    group by attempt_id, file_name
)

select written.attempt_id, written.file_name from written
left join shell_lines as earlier
    on
        written.attempt_id = earlier.attempt_id and written.step_no > earlier.step_no
        and earlier.is_failed is not true
        and contains(concat_ws(' ', earlier.script, earlier.files), written.file_name)
where earlier.step_no is null;
