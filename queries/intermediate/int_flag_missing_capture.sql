-- Which lanes report results, in a round that keeps streams, and have no events of their own?
-- One row per (round_id, lane_id).
create or replace view int_flag_missing_capture as
with expecting as (
    select distinct round_id from stg_sources
    where reader in ('protocol_stream', 'protocol_document')
),

transcribed as (
    select distinct round_id, lane_id from stg_sources
    where reader in ('claude_code', 'codex')
)

select
    claims.round_id,
    claims.lane_id,
    cast(null as varchar) as task_id,
    'missing_capture' as flag,
    case
        when lanes.has_stream then 'reports results, but its stream has no event of the agent'
        else 'reports results, but has no event stream'
    end as detail,
    claims.source_path,
    claims.line_no,
    'doubt' as severity
from int_claims as claims
inner join expecting on claims.round_id = expecting.round_id
inner join lanes on claims.round_id = lanes.round_id and claims.lane_id = lanes.lane_id
left join int_lane_event_figures as figures
    on claims.round_id = figures.round_id and claims.lane_id = figures.lane_id
left join transcribed
    on claims.round_id = transcribed.round_id and claims.lane_id = transcribed.lane_id
where coalesce(figures.all_agent_event_count, 0) = 0 and transcribed.lane_id is null
qualify row_number() over (partition by claims.round_id, claims.lane_id order by claims.seq) = 1;
