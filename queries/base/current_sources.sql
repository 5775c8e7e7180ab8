-- Which arrivals count? Those of a file's latest revision, in a round that is not retracted.
-- One row per (seq).
create or replace view current_sources as
select
    sources.seq,
    sources.round_id,
    sources.source_path,
    sources.lane_id,
    sources.given_arm,
    traits.names_its_lanes,
    traits.is_lane_stream,
    traits.expects_streams,
    traits.is_transcript
from sources
left join reader_traits as traits using (reader)
left join corrections
    on
        sources.round_id = corrections.round_id
        and corrections.correction = 'retract'
        and corrections.is_in_force
where sources.is_current and traits.is_correction is not true and corrections.seq is null;
