-- What was said and done in each attempt, in order?
-- One row per (attempt_id, step_no).
-- Public. Large.
-- kind: `message`, `thought`, `call` or `result`.
-- role: who wrote it: `agent`, `user`, `system`, `tool`, or `program` for what the agent's own
-- program or its harness printed.
-- tool, is_failed: of a call, and of its result. is_failed is null if the log does not say.
-- text: a call gives its command, then a line for each other argument, such as `path: a.py`.
-- depth: 0 for the agent, 1 for a sub-agent, whose steps follow the call that started it.
-- is_shared: the lane did several tasks in one run, and the step does not say which it was for.
create or replace view steps as
select
    outline.attempt_id,
    outline.step_no,
    outline.kind,
    outline.role,
    outline.tool,
    spelled.text,
    outline.is_failed,
    outline.depth,
    outline.is_shared,
    outline.source_path,
    outline.line_no
from spelled_steps as spelled
inner join step_outline as outline using (seq, part_no);
