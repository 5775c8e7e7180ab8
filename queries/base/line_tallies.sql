-- How many lines of each sort does a lane have? Reports read this, so they scan the lines once.
-- One row per lane and sort of line.
-- is_protocol_valid: it has the protocol's schema id, and an event_type of its vocabulary.
create or replace view line_tallies as
with counted as (
    select
        source_seq,
        kind,
        lane_id,
        event_type,
        event_source,
        type_key = 'event_type' and event_schema = 'm1nd-real-world-agent-event-v0' as has_schema,
        tool is not null as names_tool,
        problem is not null as is_unreadable,
        count(*) as line_count
    from stored_lines
    group by all
)

select
    current_sources.round_id,
    counted.lane_id,
    counted.kind,
    counted.event_type,
    counted.event_source,
    counted.names_tool,
    counted.is_unreadable,
    coalesce(
        counted.has_schema and counted.event_type in (
            'lane_assigned', 'm1nd_call', 'shell_command', 'file_read', 'test_run',
            'patch_write', 'recovery_step', 'finding', 'handoff'
        ),
        false
    ) as is_protocol_valid,
    counted.line_count
from counted
inner join current_sources on counted.source_seq = current_sources.seq
where counted.kind <> 'blank';
