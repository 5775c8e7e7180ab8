-- Which steps stand in documents, such as a trajectory or a whole evaluation's log?
-- One row per (seq, part_no).
-- Unpacked: steps.
create or replace view packed_steps as
select
    held.seq, files.source_seq, files.source_path, files.reader, entry.body as entry, held.raw
from step_sources as files
inner join stored_facts as held on files.source_seq = held.source_seq
inner join stored_facts as entry on files.source_seq = entry.seq
where files.packs_steps and files.is_believed and held.raw is not null;
