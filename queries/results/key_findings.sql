-- Which findings does the latest answer key of each task expect?
-- One row per (round_id, task_id, expected_no).
-- expected_no: its place in the key, from 1.
-- match_terms: a list of groups, each a list of terms, as the key spells them.
create or replace view key_findings as
with latest as (
    select round_id, task_id, body from current_facts
    where kind = 'answer_key'
    qualify row_number() over (partition by round_id, task_id order by seq desc) = 1
),

listed as (
    select
        round_id, task_id,
        unnest(json_transform(body ->> 'expected_findings', '[{
            "item_no": "bigint", "item": {"id": "varchar", "match_terms": [["varchar"]]}
        }]')) as entry
    from latest
)

select
    listed.round_id,
    listed.task_id,
    listed.entry.item_no as expected_no,
    listed.entry.item.id as expected_id,
    listed.entry.item.match_terms
from listed;
