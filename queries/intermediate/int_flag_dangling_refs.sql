-- Which results cite an event that the ledger does not hold?
-- One row per reference.
-- A lane with no events at all is left to `missing_capture`.
create or replace view int_flag_dangling_refs as
with held as (
    select round_id, lane_id, source_path, line_no, event_id, proof_ref from stg_lines
    where kind <> 'blank'
    union all
    select
        stg_facts.round_id,
        stg_facts.lane_id,
        stg_facts.source_path,
        stg_facts.line_no,
        stored_facts.event_id,
        stored_facts.proof_ref
    from stg_facts
    inner join stored_facts on stg_facts.seq = stored_facts.seq
),

resolved as (
    select cited.seq, cited.event_ref
    from int_citations as cited
    inner join held
        on
            cited.round_id = held.round_id
            and cited.lane_id = held.lane_id
            and cited.cited_name = held.event_id
    union distinct
    select cited.seq, cited.event_ref
    from int_citations as cited
    inner join held
        on
            cited.round_id = held.round_id
            and cited.lane_id = held.lane_id
            and cited.cited_name = held.proof_ref
    union distinct
    select cited.seq, cited.event_ref
    from int_citations as cited
    inner join held
        on
            cited.round_id = held.round_id
            and cited.cited_line = held.line_no
            and cited.file_name = regexp_extract(held.source_path, '([^/]+)$', 1)
)

select
    cited.round_id,
    cited.lane_id,
    cited.task_id,
    'dangling_event_ref' as flag,
    'cites ' || cited.event_ref || ', which is no event on record' as detail,
    cited.source_path,
    cited.line_no,
    'doubt' as severity
from int_citations as cited
inner join int_lane_event_figures as figures
    on cited.round_id = figures.round_id and cited.lane_id = figures.lane_id
left join resolved on cited.seq = resolved.seq and cited.event_ref = resolved.event_ref
where resolved.seq is null and figures.all_agent_event_count > 0;
