-- How many files did a patch change that the answer key does not expect?
-- One row per (round_id, lane_id, task_id).
-- files_changed_outside: null without a key, or if the check gives no `files_changed`.
create or replace view patch_scopes as
with keyed as (
    select distinct
        round_id,
        task_id
    from key_files
),

outside as (
    select
        seq,
        count(distinct repo_path) as file_count
    from listed_files
    where list_name = 'files_changed' and expected_file is null
    group by seq
)

select
    results.round_id,
    results.lane_id,
    results.task_id,
    case
        when keyed.task_id is not null and (facts.body ->> 'files_changed_count') is not null
            then coalesce(outside.file_count, 0)
    end as files_changed_outside
from latest_results as results
inner join current_facts as facts using (seq)
left join keyed on results.round_id = keyed.round_id and results.task_id = keyed.task_id
left join outside using (seq)
where results.scorer = 'check';
