-- Which streams were written over, where they should only have grown?
-- One row per (round_id, source_path).
-- The harness's line is missed only in a round where another stream has it.
create or replace view int_flag_rewritten_streams as
with streams as (
    select distinct round_id, lane_id, source_path from stg_sources
    where reader = 'protocol_stream'
),

replaced as (
    select round_id, source_path, max(commit_no) as commit_no from sources
    where arrival in ('revised', 'reverted')
    group by round_id, source_path
),

assigned as (
    select distinct tallies.round_id, tallies.lane_id
    from stg_line_tallies as tallies
    left join int_activities on tallies.event_type = int_activities.event_type
    where tallies.event_source = 'harness' or int_activities.activity = 'lane_assigned'
),

harnessed as (
    select distinct round_id from assigned
)

select
    streams.round_id,
    streams.lane_id,
    cast(null as varchar) as task_id,
    'rewritten_stream' as flag,
    coalesce(
        'other content replaced the stream in commit ' || replaced.commit_no,
        'the stream lacks the first line, which the harness writes'
    ) as detail,
    streams.source_path,
    cast(1 as bigint) as line_no,
    'doubt' as severity
from streams
left join replaced
    on streams.round_id = replaced.round_id and streams.source_path = replaced.source_path
left join assigned on streams.round_id = assigned.round_id and streams.lane_id = assigned.lane_id
left join harnessed on streams.round_id = harnessed.round_id
where
    replaced.commit_no is not null
    or (harnessed.round_id is not null and assigned.lane_id is null);
