-- Which files arrived, and what did each arrival mean?
-- One row per (seq).
-- Public.
-- arrival: `new`, `grown`, `completed` (its last line had been cut), `revised` or `reverted`.
-- digest: SHA-256 of the whole file as it arrived, before masking.
-- is_current: it is part of the file's latest revision.
create or replace view sources as
with parsed as (
    select
        commit_no,
        seq,
        round_id,
        source_path,
        revision,
        json_transform(body, '{
            "arrival": "varchar", "reader": "varchar", "digest": "varchar", "size": "bigint",
            "masked": "bigint",
            "labels": {"lane_id": "varchar", "arm": "varchar", "default_arm": "varchar"}
        }') as entry
    from stored_facts
    where kind = 'source'
)

select
    parsed.commit_no,
    parsed.seq,
    parsed.round_id,
    parsed.source_path,
    parsed.revision,
    parsed.entry.arrival,
    parsed.entry.reader,
    parsed.entry.labels.lane_id,
    coalesce(parsed.entry.labels.arm, parsed.entry.labels.default_arm) as given_arm,
    parsed.entry.digest,
    parsed.entry.size as size_bytes,
    parsed.entry.masked as masked_count,
    parsed.revision = max(parsed.revision) over (partition by parsed.round_id, parsed.source_path)
        as is_current
from parsed;
