-- Which streams were written over, where they should only have grown?
-- One row per (round_id, source_path).
-- Flag: doubt.
-- The harness's line is missed only in a round where another stream has it. A stream starts
-- anew when the harness starts its lane over.
create or replace view rewritten_stream as
with streams as (
    select distinct round_id, lane_id, source_path from current_sources
    where is_lane_stream
),

arrived as (
    select
        round_id, source_path, arrival, commit_no,
        lag(commit_no) over (partition by round_id, source_path order by seq) as earlier_commit_no
    from sources
),

replaced as (
    select arrived.round_id, arrived.source_path, max(arrived.commit_no) as commit_no
    from arrived
    inner join streams using (round_id, source_path)
    left join restarts
        on streams.round_id = restarts.round_id and streams.lane_id = restarts.lane_id
    where
        arrived.arrival in ('revised', 'reverted')
        and not coalesce(restarts.commit_no > arrived.earlier_commit_no, false)
    group by arrived.round_id, arrived.source_path
),

assigned as (
    select distinct tallies.round_id, tallies.lane_id
    from line_tallies as tallies
    left join event_types using (event_type)
    where tallies.event_source = 'harness' or event_types.activity = 'lane_assigned'
),

harnessed as (
    select distinct round_id from assigned
)

select
    streams.round_id,
    streams.lane_id,
    null as task_id,
    coalesce(
        'other content replaced the stream in commit ' || replaced.commit_no,
        'the stream lacks the first line, which the harness writes'
    ) as detail,
    streams.source_path,
    cast(1 as bigint) as line_no
from streams
left join replaced using (round_id, source_path)
left join assigned using (round_id, lane_id)
left join harnessed using (round_id)
where
    replaced.commit_no is not null
    or (harnessed.round_id is not null and assigned.lane_id is null);
