-- Which tools is an arm meant to gain from?
-- One row per (round_id, arm, tool_kind, tool_name).
-- tool_kind: `declared` for the round's own tool, in each arm beside a control. Otherwise
-- `mcp_server` or `skill`, where the arm has it and another arm is known to lack it.
-- tool_name: empty where a configuration lists too many to name.
-- Each agent's program brings skills of its own, so only logs of one format are set side by side.
create or replace view arm_tools as
with declared as (
    select distinct lanes.round_id, lanes.arm, lower(current_rounds.tool) as tool_name
    from examined_lanes as lanes
    inner join current_rounds using (round_id)
    left join control_arms using (round_id, arm)
    where
        current_rounds.tool is not null
        and control_arms.arm is null
        and lanes.round_id in (select controlled.round_id from control_arms as controlled)
),

configured as (
    select
        round_id, lane_id, 'mcp_server' as tool_kind,
        unnest(string_split(regexp_extract(setting_lines, '(?m)^mcp=(.*)$', 1), '+')) as item
    from lane_configurations
    union all
    select
        round_id, lane_id, 'skill' as tool_kind,
        unnest(string_split(regexp_extract(setting_lines, '(?m)^skills=(.*)$', 1), '+')) as item
    from lane_configurations
),

logged as (
    select distinct round_id, lane_id, source_path, body ->> 'log_format' as told_by
    from logged_rows
    where kind = 'tool_offered' or kind = 'call_seen' and round_id in (
        select offered_tools.round_id from offered_tools
    )
),

stated as (
    select
        round_id, lane_id, 'configuration' as told_by, tool_kind,
        case when item <> '' then regexp_replace(item, '^[0-9a-f]{8}$|^.*/|@.*$', '', 'g') end
            as tool_name
    from configured
    union all
    select round_id, lane_id, logged.told_by, offered_tools.tool_kind, offered_tools.tool_name
    from logged
    left join offered_tools using (round_id, lane_id, source_path)
),

known as (
    select distinct
        round_id, lanes.arm, stated.told_by, stated.tool_kind, lower(stated.tool_name) as tool_name
    from stated
    inner join examined_lanes as lanes using (round_id, lane_id)
),

peers as (
    select distinct round_id, told_by, arm as other_arm from known
)

select round_id, arm, 'declared' as tool_kind, tool_name from declared
union
select own.round_id, own.arm, own.tool_kind, own.tool_name
from known as own
inner join peers using (round_id, told_by)
left join known as other
    on
        own.round_id = other.round_id and peers.other_arm = other.arm
        and own.tool_kind = other.tool_kind and own.tool_name = other.tool_name
left join declared
    on
        own.round_id = declared.round_id and own.arm = declared.arm
        and own.tool_name = declared.tool_name
where
    own.tool_kind in ('mcp_server', 'skill') and own.tool_name is not null
    and other.arm is null and declared.arm is null;
