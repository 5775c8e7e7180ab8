-- What does the entry of each stored file say?
-- One row per (seq).
-- is_current: it is part of the revision that counts. That is the latest, unless the files state
-- editions: then it is the latest edition since an operator last chose one.
create or replace view arrivals as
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
            "labels": {
                "lane_id": "varchar", "arm": "varchar", "default_arm": "varchar",
                "is_distinct": "boolean"
            }
        }') as entry
    from stored_facts
    where kind = 'source'
),

editions as (
    select source_seq as seq, body ->> 'edition' as edition from stored_facts
    where kind = 'document' and (body ->> 'edition') is not null
),

dated as (
    select
        parsed.*,
        editions.edition,
        max(case when parsed.entry.arrival = 'reverted' then parsed.revision else 0 end)
            over (partition by parsed.round_id, parsed.source_path) as chosen_revision
    from parsed
    left join editions using (seq)
)

select
    dated.commit_no,
    dated.seq,
    dated.round_id,
    dated.source_path,
    dated.revision,
    dated.entry.arrival,
    dated.entry.reader,
    dated.entry.labels.lane_id,
    coalesce(dated.entry.labels.arm, dated.entry.labels.default_arm) as given_arm,
    dated.entry.labels.arm is not null as is_arm_named,
    coalesce(dated.entry.labels.is_distinct, false) as is_distinct,
    dated.entry.digest,
    dated.entry.size as size_bytes,
    dated.entry.masked as masked_count,
    dated.edition,
    dated.revision = first_value(dated.revision) over (
        partition by dated.round_id, dated.source_path
        order by
            dated.revision >= dated.chosen_revision desc,
            dated.edition desc nulls last,
            dated.revision desc
    ) as is_current
from dated;
