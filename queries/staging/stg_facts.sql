-- Which facts count?
-- One row per (seq).
create or replace view stg_facts as
select
    facts.seq,
    facts.round_id,
    facts.source_path,
    facts.line_no,
    facts.kind,
    facts.problem,
    facts.arm,
    facts.lane_id,
    facts.task_id,
    facts.repo_id,
    facts.event_schema,
    facts.occurred_at,
    facts.tool,
    facts.exit_code,
    facts.scores,
    facts.body
from stored_facts as facts
inner join stg_sources on facts.source_seq = stg_sources.seq
where facts.kind <> 'source';
