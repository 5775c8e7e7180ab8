-- Which paths do keys, workspaces and results name, once they are spelled alike?
-- One row per (seq, list_name, file_path).
-- file_path: with forward slashes, and without `./` or a line suffix such as `:12` or `#L12`.
create or replace view named_paths as
with written as (
    select
        seq,
        list_name,
        item
    from listed_items
    where list_name in ('expected_files', 'files_opened', 'correct_files', 'files_changed')
    union all
    select
        seq,
        'workspace' as list_name,
        body ->> 'path' as item
    from current_facts
    where kind = 'workspace_prepared'
),

slashed as (
    select
        seq,
        list_name,
        regexp_replace(replace(trim(item), chr(92), '/'), '/([.]?/)+', '/', 'g') as item
    from written
)

select distinct
    seq,
    list_name,
    regexp_replace(item, '^[.]/|(:[0-9]+|#L[0-9]+)([-:,]L?[0-9]+)*$', '', 'g') as file_path
from slashed
where item <> '';
