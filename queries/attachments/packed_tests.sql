-- Which tests do the reports of checks list, and the results themselves?
-- One row per (seq, part_no).
-- Unpacked: tests.
create or replace view packed_tests as
with wanted as (
    select files.seq, files.reader from current_sources as files
    inner join (
        select round_id, source_path from attempt_files
        where part = 'test_report'
        union
        select round_id, source_path from attempt_results
    ) as named using (round_id, source_path)
    where files.lists_tests
)

select
    stored.seq, stored.source_seq, stored.source_path, wanted.reader, entry.body as entry,
    stored.raw
from wanted
inner join stored_facts as stored on wanted.seq = stored.source_seq
inner join stored_facts as entry on wanted.seq = entry.seq
where stored.raw is not null;
