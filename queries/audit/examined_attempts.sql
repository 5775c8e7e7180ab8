-- Which attempts do the fairness flags look at? A comparison narrows this to its own.
-- One row per (round_id, lane_id, task_id).
-- Not those that an operator excluded, which is one way to answer a flag.
-- model: in lower case and without its provider, since harnesses differ in how they write it.
-- seq: of its result.
create or replace view examined_attempts as
select
    attempts.round_id, attempts.arm, attempts.lane_id, attempts.task_id,
    regexp_extract(lower(attempts.model), '([^/]*)$', 1) as model,
    attempts.ending,
    attempts.is_valid,
    attempts.is_valid and attempts.score is not null as has_score,
    task_costs.tokens is not null as has_tokens,
    attempts.cost_usd is not null as has_cost,
    scored.seq, scored.attempt_key, scored.place_no, scored.is_repeat,
    results.source_path, results.line_no
from attempts
inner join examined_lanes using (round_id, lane_id)
inner join scored_attempts as scored using (round_id, lane_id, task_id)
left join task_costs using (round_id, lane_id, task_id)
inner join latest_results as results on scored.seq = results.seq
where results.operator_reason is null;
