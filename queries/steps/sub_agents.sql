-- Where does each sub-agent's work stand among the steps?
-- One row per (place, agent_key).
-- path: the positions of the calls that led to it, ten digits each, at most three deep. One whose
-- start no log shows stays where its first step is.
create or replace view sub_agents as
with agents as (
    select place, agent_key, min(position) as first_position from step_sequence
    where agent_key is not null
    group by place, agent_key
),

anchored as (
    select
        agents.place, agents.agent_key,
        arg_min(starters.agent_key, starters.position) as parent_key,
        lpad(cast(
            coalesce(min(starters.call_position), min(agents.first_position)) as varchar
        ), 10, '0') as anchor
    from agents
    left join step_sequence as starters
        on agents.place = starters.place and agents.agent_key = starters.started_key
    group by agents.place, agents.agent_key
)

select own.place, own.agent_key, concat_ws('', up_2.anchor, up_1.anchor, own.anchor) as path
from anchored as own
left join anchored as up_1 on own.place = up_1.place and own.parent_key = up_1.agent_key
left join anchored as up_2 on up_1.place = up_2.place and up_1.parent_key = up_2.agent_key;
