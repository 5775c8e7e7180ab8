-- Which arrivals count? Those of a file's latest revision, in a round that is not retracted.
-- One row per (seq).
create or replace view stg_sources as
select
    sources.seq,
    sources.round_id,
    sources.source_path,
    sources.reader,
    sources.lane_id,
    sources.given_arm
from sources
left join corrections
    on
        sources.round_id = corrections.round_id
        and corrections.correction = 'retract'
        and corrections.is_in_force
where sources.is_current and sources.reader <> 'correction' and corrections.seq is null;
