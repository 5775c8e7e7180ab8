-- Which paths did a lane touch that are not inside a workspace of its own?
-- One row per (round_id, lane_id, task_id, file_path).
-- Large.
-- From an event's `files`, the words of its command, and a result's `files_opened`. A command that
-- writes prose or leaves paths out, such as `echo` or `rg --glob '!x'`, is not read.
create or replace view outside_paths as
with named as (
    select seq, round_id, lane_id, task_id, source_path, line_no, unnest(files) as item
    from agent_deeds
    union all
    select
        seq, round_id, lane_id, task_id, source_path, line_no,
        unnest(regexp_extract_all(command, '([A-Za-z0-9_.~:@+-]*/[A-Za-z0-9_.~@+/-]+)', 1)) as item
    from agent_deeds
    where
        command like '%/%'
        and not regexp_matches(command, '(^|[ ;&])(echo|printf) |<<|!|exclude|ignore|prune|-v ')
    union all
    select
        results.seq,
        results.round_id,
        results.lane_id,
        results.task_id,
        results.source_path,
        results.line_no,
        named_paths.file_path as item
    from latest_results as results
    inner join named_paths using (seq)
    where named_paths.list_name = 'files_opened'
),

touched as (
    select
        round_id,
        lane_id,
        task_id,
        replace(item, chr(92), '/') as file_path,
        min(seq) as seq,
        arg_min(source_path, seq) as source_path,
        arg_min(line_no, seq) as line_no
    from named
    group by round_id, lane_id, task_id, replace(item, chr(92), '/')
)

select touched.*
from touched
left join workspaces as own
    on
        touched.round_id = own.round_id
        and touched.lane_id = own.lane_id
        and instr('/' || touched.file_path || '/', own.folder) > 0
        and touched.file_path not like '%/../%'
where own.folder is null;
