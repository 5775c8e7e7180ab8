-- Which expected finding does each finding of a result match?
-- One row per (seq, finding_no).
-- The first in the key for which every group has a term that occurs in the finding. Letter case
-- is ignored, and `-` equals `_`.
create or replace view matched_findings as
with listed as (
    select
        seq, round_id, task_id,
        unnest(json_transform(body ->> 'findings', '[{"item_no": "bigint", "item": "varchar"}]'))
            as entry
    from current_facts
    where kind = 'task_result' and contains(body, '"findings":')
),

found as (
    select
        listed.seq, listed.round_id, listed.task_id,
        listed.entry.item_no as finding_no,
        listed.entry.item as finding,
        replace(lower(listed.entry.item), '-', '_') as folded
    from listed
),

grouped as (
    select round_id, task_id, expected_no, expected_id, unnest(match_terms) as terms
    from key_findings
),

spelled as (
    select *, unnest(terms) as term from grouped
),

tried as (
    select
        found.seq, found.finding_no, spelled.expected_no, spelled.expected_id,
        bool_or(contains(found.folded, replace(lower(spelled.term), '-', '_'))) as is_met
    from found
    inner join spelled using (round_id, task_id)
    group by found.seq, found.finding_no, spelled.expected_no, spelled.expected_id, spelled.terms
),

fitting as (
    select seq, finding_no, expected_no, expected_id from tried
    group by seq, finding_no, expected_no, expected_id
    having bool_and(is_met)
)

select seq, finding_no, found.finding, fitting.expected_id from found
left join fitting using (seq, finding_no)
qualify row_number() over (partition by seq, finding_no order by fitting.expected_no) = 1;
