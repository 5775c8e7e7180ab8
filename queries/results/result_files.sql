-- What is each file known by, for results in it that have no ids?
-- One row per (round_id, source_path).
-- content_key: the same for its copies, even re-saved ones. The first release hashed only bytes, so
-- this is the least digest among the files that say the same. A table's has the arm it was given.
create or replace view result_files as
with hashed as (
    select round_id, source_path, sum(cast(body ->> 'content_hash' as bigint)) as content_hash
    from current_facts
    where body like '%"content_hash"%'
    group by round_id, source_path
),

files as (
    select
        round_id,
        source_path,
        arg_max(digest, seq) as digest,
        max(case when may_coincide then given_arm end) as given_arm,
        bool_or(is_distinct) as is_distinct,
        bool_or(may_coincide) as may_coincide,
        bool_or(names_its_lanes) as names_its_lanes
    from current_sources
    group by round_id, source_path
)

select
    files.round_id,
    files.source_path,
    concat_ws('/', files.given_arm, min(files.digest) over (
        partition by coalesce(cast(hashed.content_hash as varchar), files.digest)
    )) as content_key,
    files.is_distinct,
    files.may_coincide,
    files.names_its_lanes
from files
left join hashed using (round_id, source_path);
