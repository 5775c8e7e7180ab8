-- Which tools does each round put to the test?
-- One row per (round_id, tool_kind, tool_name).
-- The protocol has an event for calls of its tool, so a round with those need not declare it.
create or replace view studied_tools as
select round_id, tool_kind, tool_name from arm_tools
union
select line_tallies.round_id, 'declared' as tool_kind, 'm1nd' as tool_name from line_tallies
inner join event_types using (event_type)
where event_types.activity = 'm1nd_call';
