-- Which lane or task stands behind each name in a blind judge's packet?
-- One row per (round_id, alias_name).
create or replace view blind_aliases as
with assigned as (
    select
        round_id,
        lane_id,
        task_id,
        body ->> 'alias' as alias_name
    from current_facts
    where kind = 'alias_assigned'
)

select
    round_id,
    alias_name,
    min(lane_id) as lane_id,
    min(task_id) as task_id
from assigned
group by round_id, alias_name;
