-- Which events patch code, and which are tests that did not fail?
-- One row per (seq).
-- Large.
-- code_files: the event's files on lines of their own, less the lane's result and stream. Writing
-- only those is no patch.
-- A transcript supplies tests only: its edits have no order among the events of a stream.
create or replace view patch_steps as
with sorted as (
    select
        *,
        replace(array_to_string(files, chr(10)), chr(92), '/') as all_files,
        case
            when
                activity = 'patch_write'
                or kind = 'tool_call'
                and regexp_matches(lower(tool), '^((multi)?edit|write|apply_patch|patch)(_file)?$')
                then 'patch'
            when is_failed or regexp_matches(lower(event_type), 'fail') then null
            when
                activity = 'test_run'
                or kind = 'tool_call' and regexp_matches(lower(tool), '^(run_|py)?tests?(_run)?$')
                or regexp_matches(
                    command,
                    '(^|[ /;&])(pytest|unittest|tox|nox|jest|vitest|mocha|ava|rspec|ctest|nextest|'
                    || '(npm|pnpm|yarn|bun|cargo|go|make|mvn|gradlew?|dotnet|node)( run)? -*test)'
                    || '($|[ :;&])'
                )
                then 'test'
        end as step
    from agent_deeds
),

moves as (
    select
        *,
        regexp_replace(all_files, '(?m)^(.*/)?(lane-results|event-streams)/.*$', '', 'g')
            as code_files
    from sorted
    where step is not null
)

select seq, round_id, lane_id, task_id, step, code_files, source_path, line_no from moves
where step = 'test' or coalesce(all_files, '') = '' or regexp_matches(code_files, '.');
