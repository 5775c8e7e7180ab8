-- Which tests do the reports of checks list, and the results themselves?
-- One row per (seq, part_no).
-- Unpacked: tests.
create or replace view packed_tests as
with named as (
    select round_id, source_path from attempt_files
    where part = 'test_report'
    union
    select round_id, source_path from attempt_results
),

wanted as (
    select files.seq, files.reader from current_sources as files
    inner join named using (round_id, source_path)
    where files.lists_tests
)

select
    held.seq, held.source_seq, held.source_path, wanted.reader, entry.body as entry,
    held.raw
from wanted
inner join stored_facts as held on wanted.seq = held.source_seq
inner join stored_facts as entry on wanted.seq = entry.seq
where held.raw is not null;
