-- Which behaviours can be asked for?
-- One row per (behaviour).
-- needs: what an attempt's log must hold before it can be said to lack the behaviour.
-- People search for what goes wrong, so less of a saved search counts as better.
create or replace view known_behaviours as
select behaviour, meaning, needs, higher_is_better from behaviour_names
union all
select
    behaviour, 'had a step that matches ' || pattern as meaning, 'steps' as needs,
    false as higher_is_better
from saved_searches;
