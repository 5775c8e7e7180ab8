-- How many events does a lane have, by the protocol's strict rules and by the fuller reading?
-- One row per (round_id, lane_id).
create or replace view lane_event_counts as
with sorted as (
    select
        *,
        case when is_protocol_valid or kind = 'tool_call' then line_count else 0 end as valid,
        case when is_unreadable then line_count else 0 end as unreadable,
        kind = 'tool_call' or event_source = 'agent' as is_from_agent
    from line_tallies
    where kind in ('stream_event', 'tool_call')
)

select
    round_id,
    lane_id,
    cast(sum(valid) as bigint) as event_count,
    cast(sum(valid) filter (where is_from_agent) as bigint) as agent_event_count,
    cast(sum(line_count - valid) as bigint) as invalid_event_count,
    cast(
        sum(valid) filter (
            where is_protocol_valid and (event_type = 'm1nd_call' or names_tool)
        ) as bigint
    )
        as m1nd_event_count,
    cast(sum(valid) filter (where event_type = 'shell_command') as bigint) as shell_event_count,
    cast(sum(valid) filter (where event_type = 'test_run') as bigint) as test_event_count,
    -- The harness always says that a line is its own, so one that does not say is the agent's.
    cast(
        sum(line_count - unreadable) filter (
            where event_source is distinct from 'harness'
        ) as bigint
    )
        as all_agent_event_count,
    cast(sum(line_count - valid - unreadable) as bigint) as off_vocabulary_event_count,
    cast(sum(unreadable) as bigint) as unreadable_line_count
from sorted
group by round_id, lane_id;
