-- Which searches were saved as behaviours?
-- One row per (behaviour).
-- among: `all`, `commands`, `output` or `words`.
create or replace view saved_searches as
select
    corrections.subject as behaviour,
    stored_facts.body ->> 'pattern' as pattern,
    corrections.new_value as among
from corrections
inner join stored_facts using (seq)
where corrections.correction = 'save_search' and corrections.is_in_force;
