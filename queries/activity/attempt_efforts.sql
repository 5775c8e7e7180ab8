-- How did each attempt's run end, and what did it take, by its harness, its log and its events?
-- One row per (attempt_id).
-- What names no task belongs to an attempt only if its lane has no other.
-- call_count: 0 if the lane's calls name their tasks, and none names this one.
create or replace view attempt_efforts as
with places as (
    select *, count(*) over (partition by round_id, lane_id) = 1 as is_alone
    from (
        select attempt_id, round_id, lane_id, task_id from scored_attempts
        union all
        select attempt_id, round_id, lane_id, task_id from unscored_attempts
    ) as tried
),

stated as (
    select
        round_id, lane_id, task_id, call_count, null as cost_usd, null as is_estimated,
        null as run_seconds, null as logged_seconds, null as run_ending, null as logged_ending,
        null as model
    from call_counts
    union all
    select
        round_id, lane_id, task_id, null as call_count, cost_usd, is_estimated,
        null as run_seconds, null as logged_seconds, null as run_ending, null as logged_ending,
        null as model
    from token_usage
    union all
    select
        round_id, lane_id, task_id, null as call_count, null as cost_usd, null as is_estimated,
        agent_seconds as run_seconds, null as logged_seconds,
        case when timed_out then 'timed_out' when exit_code <> 0 then 'crashed' end as run_ending,
        null as logged_ending, null as model
    from lane_runs
    union all
    select
        round_id, lane_id, task_id, null as call_count, null as cost_usd, null as is_estimated,
        null as run_seconds, seconds as logged_seconds, null as run_ending, ending as logged_ending,
        model
    from logged_runs
),

owned as (
    select places.attempt_id, stated.* from places
    inner join stated
        on
            places.round_id = stated.round_id
            and places.lane_id = stated.lane_id
            and coalesce(places.task_id, '') = coalesce(stated.task_id, '')
    union all
    select places.attempt_id, stated.* from places
    inner join stated on places.round_id = stated.round_id and places.lane_id = stated.lane_id
    where places.is_alone and places.task_id is not null and stated.task_id is null
),

counting as (
    select round_id, lane_id, 0 as call_count from stated
    where call_count > 0
    group by round_id, lane_id
    having count(task_id) = count(*)
)

select
    places.attempt_id,
    min(stated.run_ending) as run_ending,
    min(stated.logged_ending) as logged_ending,
    min(stated.model) as model,
    coalesce(max(stated.run_seconds), sum(stated.logged_seconds)) as run_seconds,
    case
        when count(summarised.is_summarised) = 0
            then cast(coalesce(sum(stated.call_count), max(counting.call_count)) as bigint)
    end as call_count,
    sum(stated.cost_usd) as cost_usd,
    bool_or(stated.is_estimated) as is_estimated
from places
left join counting using (round_id, lane_id)
left join summarised_attempts as summarised using (round_id, lane_id, task_id)
left join owned as stated using (attempt_id)
group by places.attempt_id;
