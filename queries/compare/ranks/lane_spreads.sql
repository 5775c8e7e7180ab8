-- How sure is an arm's own mean, if the tasks of a lane rise and fall together?
-- One row per (arm).
-- The unit is the lane, or the round if the arm has several.
create or replace view lane_spreads as
with per_unit as (
    select arm, avg(trials.y) as y
    from ranked_trials as trials
    inner join ranked_tasks using (arm, task_key)
    where trials.y is not null
    group by arm, trials.round_id, case when ranked_tasks.round_count = 1 then trials.lane_id end
)

select arm, count(*) as unit_count, var_samp(y) / count(*) as mean_variance
from per_unit
group by arm;
