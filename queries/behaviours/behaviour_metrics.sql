-- What are the behaviours as metrics, in the shape of `extra_metrics`?
-- One row per (round_id, lane_id, task_id, metric).
-- Among independent trials, a transcript of several tasks would count as several pieces of
-- evidence, so it gives no value there.
create or replace view behaviour_metrics as
select
    round_id, lane_id, task_id, scored.is_valid, seen.behaviour as metric,
    cast(seen.is_seen as integer) as amount, seen.higher_is_better
from behaviour_values as seen
inner join scored_attempts as scored using (round_id, lane_id, task_id)
left join current_rounds using (round_id)
where not seen.is_shared or current_rounds.design is distinct from 'independent';
