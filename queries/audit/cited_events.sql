-- Which events do the agents' results cite?
-- One row per (seq, event_ref).
-- file_name, cited_line: from `x.jsonl#L5` or `x.jsonl:5`. A range stands for its first line, and
-- so does a whole file.
-- cited_name: an event id or a `proof_ref`, less any `x.jsonl#` before it.
create or replace view cited_events as
with cited as (
    select distinct
        claims.*,
        trim(listed_items.item) as event_ref
    from claimed_results as claims
    inner join listed_items using (seq)
    where listed_items.list_name = 'event_refs' and trim(listed_items.item) <> ''
)

select
    *,
    regexp_extract(replace(event_ref, chr(92), '/'), '([^/]+[.]jsonl)', 1) as file_name,
    case
        when event_ref like '%.jsonl' then 1
        else try_cast(regexp_extract(event_ref, '[.]jsonl[#:]L?([0-9]+)', 1) as bigint)
    end as cited_line,
    regexp_replace(event_ref, '^.*[.]jsonl[#:]', '', 'g') as cited_name
from cited;
