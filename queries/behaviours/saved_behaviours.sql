-- Which attempts have a step that a saved search finds?
-- One row per (attempt_id, behaviour).
create or replace view saved_behaviours as
with hits as (
    select seen.attempt_id, seen.seq, seen.part_no, saved.behaviour from searched_steps as seen
    cross join saved_searches as saved
    where
        saved.among in ('all', seen.among, seen.kind)
        and regexp_matches(seen.searched, '(?m)' || saved.pattern)
)

select attempt_id, hits.behaviour, min(outline.step_no) as step_no from hits
inner join step_outline as outline using (attempt_id, seq, part_no)
group by attempt_id, hits.behaviour;
