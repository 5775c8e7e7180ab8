-- Which files, commands and references does each fact list?
-- One row per item of a list.
-- Large.
-- list_name: the field that it came from, such as `files_opened`.
create or replace view listed_items as
with listed as (
    select
        seq,
        unnest(mentions) as mention
    from stored_facts
)

select
    listed.seq,
    listed.mention.role as list_name,
    listed.mention.item
from listed;
