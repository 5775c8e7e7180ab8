-- Which behaviours, endings and failing tests can set two arms apart? Shaped as `extra_metrics`.
-- One row per (round_id, lane_id, task_id, metric).
-- metric: the kind, a colon, and the name.
-- An attempt that ended in an error has no valid score, but its ending is known.
-- A test that was skipped, or that a report does not list, has no value.
create or replace view trait_metrics as
with ended as (
    select round_id, lane_id, task_id, ending, is_valid or ending = 'error' as is_valid
    from attempts
    where ending is not null and scorer is not null
),

endings as (
    select distinct ending from ended
    where ending <> 'finished'
)

select
    round_id, lane_id, task_id, is_valid, 'behaviour:' || metric as metric, amount, higher_is_better
from behaviour_metrics
union all
select
    ended.round_id, ended.lane_id, ended.task_id, ended.is_valid,
    'ending:' || endings.ending as metric,
    cast(ended.ending = endings.ending as integer) as amount, false as higher_is_better
from ended
cross join endings
union all
select
    scored.round_id, scored.lane_id, scored.task_id, scored.is_valid,
    'test:' || tested.test as metric,
    cast(tested.status = 'failed' as integer) as amount, false as higher_is_better
from test_results as tested
inner join scored_attempts as scored using (attempt_id)
where
    tested.status <> 'skipped'
    and tested.test in (
        select failing.test from test_results as failing
        where failing.status = 'failed'
    );
