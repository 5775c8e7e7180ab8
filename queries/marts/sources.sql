-- Which files arrived, and what did each arrival mean?
-- One row per (seq).
-- arrival: `new`, `grown`, `completed` (its last line had been cut), `revised` or `reverted`.
-- digest: SHA-256 of the whole file as it arrived, before masking.
-- is_current: it is part of the file's latest revision.
create or replace view sources as
select
    commit_no,
    seq,
    round_id,
    source_path,
    revision,
    body ->> 'arrival' as arrival,
    body ->> 'reader' as reader,
    body ->> '$.labels.lane_id' as lane_id,
    body ->> '$.labels.arm' as given_arm,
    body ->> 'digest' as digest,
    cast(body ->> 'size' as bigint) as size_bytes,
    cast(body ->> 'masked' as bigint) as masked_count,
    revision = max(revision) over (partition by round_id, source_path) as is_current
from stored_facts
where kind = 'source';
