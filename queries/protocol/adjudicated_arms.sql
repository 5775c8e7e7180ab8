-- What did the judges make of each arm, under the protocol's names and rules?
-- One row per (round_id, arm).
-- Public.
-- Figures are over all adjudications, excluded ones included. `arm_scores` leaves those out.
create or replace view adjudicated_arms as
select
    round_id,
    arm,
    count(*) as adjudicated_task_count,
    round_even(count(*) filter (where final_state = 'success') / count(*), 4) as success_rate,
    round_even(count(*) filter (where comparability_class = 'excluded') / count(*), 4)
        as excluded_rate,
    round_even(median(score), 3) as median_adjudicated_score
from counted_adjudications
group by round_id, arm;
