-- Which files does the latest answer key of each task expect?
-- One row per (round_id, task_id, expected_file).
create or replace view key_files as
with latest as (
    select
        seq,
        round_id,
        task_id,
        source_path,
        line_no
    from current_facts
    where kind = 'answer_key'
    qualify row_number() over (partition by round_id, task_id order by seq desc) = 1
)

select
    latest.round_id,
    latest.task_id,
    named_paths.file_path as expected_file,
    latest.source_path,
    latest.line_no
from latest
inner join named_paths using (seq);
