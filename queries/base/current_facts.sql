-- Which facts count?
-- One row per (seq).
create or replace view current_facts as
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
inner join current_sources on facts.source_seq = current_sources.seq
where facts.kind <> 'source';
