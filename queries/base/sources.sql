-- Which files arrived, and what did each arrival mean?
-- One row per (seq).
-- Public.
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
    arrival,
    reader,
    lane_id,
    given_arm,
    digest,
    size_bytes,
    masked_count,
    is_current
from arrivals;
