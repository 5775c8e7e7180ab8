-- How often does each arm pass its checks: overall, by category and by difficulty?
-- One row per (round_id, arm, is_real_build, grouped_by, group_name).
-- Public.
-- Real builds are slower and less repeatable, so they have rows of their own.
-- grouped_by: `all`, `category` or `difficulty`.
-- invalid_count: attempts that measured nothing or were excluded. No other figure counts them.
-- score_rate: points scored over points possible.
-- unknown_pass_count, unknown_score_count, unknown_seconds_count: those of attempt_count that are
-- not in pass_rate, mean_score and mean_agent_seconds, because they lack the value.
create or replace view check_rates as
with grouped as (
    select *, 'all' as grouped_by, 'all' as group_name from checked_attempts
    union all
    select *, 'category' as grouped_by, category as group_name from checked_attempts
    union all
    select *, 'difficulty' as grouped_by, difficulty as group_name from checked_attempts
)

select
    round_id,
    arm,
    is_real_build,
    grouped_by,
    group_name,
    count(*) filter (where is_valid) as attempt_count,
    count(*) filter (where not is_valid) as invalid_count,
    count(*) filter (where is_valid and is_success) as pass_count,
    avg(cast(is_success as integer)) filter (where is_valid) as pass_rate,
    avg(score) filter (where is_valid) as mean_score,
    case
        when not bool_or(lacks_scale)
            then sum(score) filter (where is_valid) / sum(max_score) filter (where is_valid)
    end as score_rate,
    count(*) filter (where is_valid and timed_out) as timeout_count,
    avg(agent_seconds) filter (where is_valid) as mean_agent_seconds,
    count(*) filter (where is_valid and is_success is null) as unknown_pass_count,
    count(*) filter (where is_valid and score is null) as unknown_score_count,
    count(*) filter (where is_valid and agent_seconds is null) as unknown_seconds_count
from grouped
where group_name is not null
group by round_id, arm, is_real_build, grouped_by, group_name;
