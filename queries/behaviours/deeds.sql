-- Which calls run tests, and which change files?
-- One row per (attempt_id, step_no).
-- is_test: it starts a known test runner, or a script that is named as a test.
-- changed: the paths that it changes, apart by white space. A change that a program makes from
-- within, or that failed, is not seen. Scratch files and logs do not count.
create or replace view deeds as
with sorted as (
    select
        *,
        is_failed is not true and (
            activity = 'patch_write' or regexp_matches(
                lower(tool),
                '(^|_)((multi|notebook)?edit|write|create|replace)(_?(to_|in_)?file)?$|'
                || '^(apply_?(patch|diff)|patch|file_change)$'
            ) and not regexp_matches(lower(tool), 'todo|task|issue|memory')
            or regexp_matches(tool, 'editor$|_edit_tool$') and command <> 'view'
        ) as is_editor,
        array_to_string(regexp_extract_all(
            script,
            '(?m)(?:^|[^-=<>0-9&])>>? *[\w./~$-]+|'
            || '^(?:sudo |git )?(?:tee|rm|mv|(?:sed|perl) (?:-\w+ )*-\w*i)\b.*', 0
        ), ' ') as written,
        array_to_string(regexp_extract_all(script, '(?m)^cp .* (\S+) *$', 1), ' ') as copied,
        array_to_string(regexp_extract_all(
            command, '(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)', 1
        ), ' ') as patched
    from shell_lines
),

listed as (
    select
        *,
        array_to_string(list_filter(
            regexp_extract_all(
                replace(
                    concat_ws(' ', case when is_editor then files end, written, copied, patched),
                    chr(92), '/'
                ),
                '[^\s>]*[./][^\s>]+', 0
            ),
            lambda path: not regexp_matches(
                path,
                '^/(dev|proc)/|^/tmp/[^/]*$|\.(log|out|pyc)$|^[sy]/.*/\w?$|^[0-9.]+$|'
                || '(^|/)(lane-results|event-streams|__pycache__|\.pytest_cache)(/|$)'
            )
        ), ' ') as changed
    from sorted
)

select
    attempt_id, step_no, round_id, tool, activity, script, files, is_failed, call_digest, changed,
    changed <> '' or coalesce(is_editor and files is null, false) as is_edit,
    coalesce(
        activity = 'test_run'
        or regexp_matches(lower(tool), '(^|__)(run_|py)?tests?(_run)?$')
        or regexp_matches(
            regexp_replace(script, '(?m)^.* --(version|help|collect-only)\b.*', '', 'g'),
            '(?m)^\s*(\w+=\S* |(sudo|time|env|do|then|timeout \S+|xvfb-run|npx|bunx|uvx|coverage run|'
            || '\S+ (exec|run)|yarn|\S*python[0-9.]*|--with \S+|-\S+) +)*(\S*/)?('
            || 'py\.?test|unittest|tox|nox|jest|vitest|mocha|ava|rspec|ctest|phpunit|bats|'
            || '(npm|pnpm|yarn|bun|deno|cargo|go|make|mvnw?|gradlew?|dotnet|swift|mix|dart|flutter|'
            || 'node|playwright|manage\.py)( -\S+)*( run)? -*(next)?tests?|'
            || '((ba)?sh +(\S*/)?|node +(\S*/)?)?((run[_-]?)?tests?([_-]\w+)?|\w+[._]test)\.(py|sh|js)'
            || ')($|[ :])'
        ),
        false
    ) as is_test
from listed;
