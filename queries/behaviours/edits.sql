-- Which changes are to the work itself?
-- One row per (attempt_id, step_no, how, path).
-- Not those to scratch files, logs, caches, the user's settings or a round's own records.
create or replace view edits as
select attempt_id, changes.step_no, changes.how, changes.path from changed_files as changes
left join scratch_scripts as scratch using (attempt_id, file_name)
where
    scratch.file_name is null and not regexp_matches(
        changes.path,
        '^/logs/|^/tmp/[^/]*$|^(~|\$HOME|/root|/(home|Users)/[^/]+)/\.(config|cache|local|ssh)/|'
        || '\.(log|out|pyc|pid|sock|bak)$|'
        || '(^|/)(lane-results|event-streams|node_modules|__pycache__|\.pytest_cache)(/|$)'
    );
