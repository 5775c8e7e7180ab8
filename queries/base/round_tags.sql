-- Which tags does each round carry? The id of a study is a tag of its rounds.
-- One row per (round_id, tag).
-- Public.
create or replace view round_tags as
select
    round_id,
    subject as tag
from corrections
where correction = 'tag' and is_in_force
union
select
    round_id,
    study_id as tag
from study_rounds;
