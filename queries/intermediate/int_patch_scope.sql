-- How many files did a patch change that the answer key does not expect?
-- One row per (round_id, lane_id, task_id).
-- files_changed_outside: null without a key, or if the check gives no `files_changed`.
create or replace view int_patch_scope as
with keyed as (
    select distinct
        round_id,
        task_id
    from int_key_files
),

outside as (
    select
        seq,
        count(distinct repo_path) as file_count
    from int_listed_files
    where list_name = 'files_changed' and expected_file is null
    group by seq
)

select
    results.round_id,
    results.lane_id,
    results.task_id,
    case
        when keyed.task_id is not null and (stg_facts.body ->> 'files_changed_count') is not null
            then coalesce(outside.file_count, 0)
    end as files_changed_outside
from int_results as results
inner join stg_facts on results.seq = stg_facts.seq
left join keyed on results.round_id = keyed.round_id and results.task_id = keyed.task_id
left join outside on results.seq = outside.seq
where results.scorer = 'check';
