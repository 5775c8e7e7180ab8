-- Which documents of one attempt are known to hold a call, without being opened?
-- One row per (source_seq).
create or replace view called_documents as
select source_seq, round_id, lane_id, task_id from step_sources
where
    packs_steps and not names_its_lanes and source_seq in (
        select held.source_seq from stored_lines as held
        where held.kind = 'call_seen'
    );
