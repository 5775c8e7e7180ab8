-- Which adjudications do the protocol's figures rest on? The judge's exclusions are among them.
-- One row per (round_id, lane_id, task_id, judge_id).
create or replace view int_adjudications as
select
    int_results.round_id,
    lanes.arm,
    int_results.lane_id,
    int_results.task_id,
    int_results.judge_id,
    int_results.final_state,
    coalesce(int_results.score, 0) as score,
    int_results.comparability_class
from int_results
left join lanes on int_results.round_id = lanes.round_id and int_results.lane_id = lanes.lane_id
where int_results.scorer = 'judge' and int_results.operator_reason is null;
