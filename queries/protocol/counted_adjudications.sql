-- Which adjudications do the protocol's figures rest on? The judge's exclusions are among them.
-- One row per (round_id, lane_id, task_id, judge_id).
create or replace view counted_adjudications as
select
    latest_results.round_id,
    lanes.arm,
    latest_results.lane_id,
    latest_results.task_id,
    latest_results.judge_id,
    latest_results.final_state,
    coalesce(latest_results.score, 0) as score,
    latest_results.comparability_class
from latest_results
left join lanes using (round_id, lane_id)
left join void_verdicts on latest_results.seq = void_verdicts.seq
left join finished_runs as broken
    on
        latest_results.round_id = broken.round_id
        and latest_results.lane_id = broken.lane_id
        and coalesce(latest_results.task_id = broken.task_id, true)
        and broken.error is not null
where
    latest_results.scorer = 'judge'
    and latest_results.operator_reason is null
    and void_verdicts.seq is null
    and broken.seq is null;
