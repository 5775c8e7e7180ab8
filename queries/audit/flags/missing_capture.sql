-- Which lanes report results, in a round that keeps streams, and have no events of their own?
-- One row per (round_id, lane_id).
-- Flag: doubt.
create or replace view missing_capture as
with expecting as (
    select distinct round_id from current_sources
    where expects_streams
),

transcribed as (
    select distinct round_id, lane_id from current_sources
    where is_transcript
)

select
    claims.round_id, claims.lane_id, null as task_id, claims.source_path, claims.line_no,
    case
        when lanes.has_stream then 'reports results, but its stream has no event of the agent'
        else 'reports results, but has no event stream'
    end as detail
from claimed_results as claims
inner join expecting using (round_id)
inner join lanes using (round_id, lane_id)
left join lane_event_counts as figures using (round_id, lane_id)
left join transcribed using (round_id, lane_id)
where coalesce(figures.all_agent_event_count, 0) = 0 and transcribed.lane_id is null
qualify row_number() over (partition by claims.round_id, claims.lane_id order by claims.seq) = 1;
