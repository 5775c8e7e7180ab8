-- Which results cite an event that the ledger does not hold?
-- One row per reference.
-- Flag: doubt.
-- A lane with no events at all is left to `missing_capture`.
create or replace view dangling_event_ref as
with held as (
    select round_id, lane_id, source_path, line_no, event_id, proof_ref from current_lines
    where kind <> 'blank'
    union all
    select
        current_facts.round_id,
        current_facts.lane_id,
        current_facts.source_path,
        current_facts.line_no,
        stored_facts.event_id,
        stored_facts.proof_ref
    from current_facts
    inner join stored_facts using (seq)
),

named as (
    select round_id, lane_id, unnest([event_id, proof_ref]) as cited_name from held
),

resolved as (
    select cited.seq, cited.event_ref
    from cited_events as cited
    inner join named using (round_id, lane_id, cited_name)
    union distinct
    select cited.seq, cited.event_ref
    from cited_events as cited
    inner join held
        on
            cited.round_id = held.round_id
            and cited.cited_line = held.line_no
            and cited.file_name = regexp_extract(held.source_path, '([^/]+)$', 1)
)

select
    cited.round_id, cited.lane_id, cited.task_id, cited.source_path, cited.line_no,
    'cites ' || cited.event_ref || ', which is no event on record' as detail
from cited_events as cited
inner join lane_event_counts as figures using (round_id, lane_id)
left join resolved using (seq, event_ref)
where resolved.seq is null and figures.all_agent_event_count > 0;
