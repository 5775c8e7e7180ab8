-- Which tags does each round carry?
-- One row per (round_id, tag).
-- Public.
create or replace view round_tags as
select
    round_id,
    subject as tag
from corrections
where correction = 'tag' and is_in_force;
