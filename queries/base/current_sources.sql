-- Which arrivals count? Those of a file's latest revision, in a round that is not retracted.
-- One row per (seq).
-- is_arm_named: given_arm is more than the name of a transcript's model.
-- is_distinct: the operator declared it a run of its own, however like another it is.
create or replace view current_sources as
select
    arrivals.seq,
    arrivals.commit_no,
    arrivals.round_id,
    arrivals.source_path,
    arrivals.reader,
    arrivals.lane_id,
    arrivals.given_arm,
    arrivals.is_arm_named,
    arrivals.digest,
    arrivals.is_distinct,
    traits.names_its_lanes,
    traits.may_coincide,
    traits.is_lane_stream,
    traits.expects_streams,
    traits.is_transcript,
    traits.has_event_ids,
    traits.packs_steps,
    traits.lists_tests,
    traits.has_notes
from arrivals
left join reader_traits as traits using (reader)
left join corrections
    on
        arrivals.round_id = corrections.round_id
        and corrections.correction = 'retract'
        and corrections.is_in_force
where arrivals.is_current and traits.is_correction is not true and corrections.seq is null;
