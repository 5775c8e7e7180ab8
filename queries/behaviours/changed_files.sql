-- Which files does each call change? A change that a program makes from within is not seen.
-- One row per (attempt_id, step_no, how, path).
-- how: `written` if the file may be new, `altered` or `removed`.
-- path: empty if an editor's call names none.
create or replace view changed_files as
with sorted as (
    select
        *,
        is_failed is not true and (
            activity = 'patch_write' or regexp_matches(
                lower(tool),
                '(^|_)((multi|notebook)?edit|write|create|replace)(_?(to|in)?_?file)?$|'
                || '^(apply_?(patch|diff)|patch|file_change)$'
            ) and not regexp_matches(lower(tool), 'todo|task|issue|memory|^mcp__.*_(create|write)$')
            or regexp_matches(tool, 'editor$|_edit_tool$') and command <> 'view'
        ) as is_editor,
        regexp_matches(lower(tool), 'edit|replace|diff')
        and coalesce(command, '') <> 'create' as is_in_place,
        regexp_replace(script, '(?m)^(sudo|git) | *[0-9&]?>>?&? *\S+', '', 'g') as bare
    from shell_lines
),

listed as (
    select
        attempt_id, step_no, case when is_in_place then 'altered' else 'written' end as how,
        string_split(coalesce(files, ''), chr(10)) as paths
    from sorted
    where is_editor and (files is not null or not contains(coalesce(command, ''), '*** '))
    union all
    select
        attempt_id, step_no, 'written' as how,
        flatten([
            regexp_extract_all(script, '(?:^|[^-=<>0-9&])>>? *([A-Za-z_./~$][\w./~$-]*)', 1),
            regexp_extract_all(bare, '(?m)^(?:cp .*|tee(?: -a)?) (\S+) *$', 1)
        ]) as paths
    from sorted
    union all
    select
        attempt_id, step_no, 'altered' as how,
        flatten([
            regexp_extract_all(bare, '(?m)^(?:sed|perl) +(?:-\w+ +)*-\w*i\b.* (\S+) *$', 1),
            regexp_extract_all(
                array_to_string(regexp_extract_all(bare, '(?m)^mv( .*)', 1), ''), ' ([^-\s]\S*)', 1
            )
        ]) as paths
    from sorted
    union all
    select
        attempt_id, step_no, 'removed' as how,
        regexp_extract_all(
            array_to_string(regexp_extract_all(bare, '(?m)^rm( .*)', 1), ''), ' ([^-\s]\S*)', 1
        ) as paths
    from sorted
    union all
    select
        attempt_id, step_no, 'written' as how,
        regexp_extract_all(command, '\*\*\* (?:Add|Update|Delete) File: ([^\n\\]+)', 1) as paths
    from sorted
    where is_failed is not true
),

each_path as (
    select attempt_id, step_no, how, unnest(paths) as path from listed
)

select distinct
    attempt_id, step_no, how, replace(path, chr(92), '/') as path,
    regexp_extract(path, '[^/\\]*$', 0) as file_name
from each_path
where not regexp_matches(path, '^/(dev|proc)/');
