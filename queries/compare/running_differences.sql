-- What do the rounds so far say together? Methods M4 and M5, after each round in turn.
-- One row per (round_id, scorer, metric, arm, baseline).
-- Public.
-- Rounds are pooled only within one scorer and one `max_value`, in order of creation.
-- look: how many rounds that is.
-- difference, round_variance: M4's unweighted mean of the rounds' differences, and their variance.
-- measured_count: how many of the rounds have a variance of their own, and so enter M5.
-- measured_difference, measured_variance, measured_dof: M5.
create or replace view running_differences as
with measured as (
    select
        *,
        case when variance is not null and (dof is not null or variance = 0) then variance end as v
    from round_differences
)

select
    round_id,
    scorer,
    metric,
    arm,
    baseline,
    max_value,
    count(*) over so_far as look,
    avg(difference) over so_far as difference,
    case
        when count(*) over so_far > 1
            then greatest(var_samp(difference) over so_far, avg(variance_floor) over so_far)
    end as round_variance,
    count(v) over so_far as measured_count,
    avg(case when v is not null then difference end) over so_far as measured_difference,
    sum(v) over so_far / nullif(pow(count(v) over so_far, 2), 0) as measured_variance,
    pow(sum(v) over so_far, 2) / nullif(sum(v * v / dof) over so_far, 0) as measured_dof,
    avg(lowest_difference) over so_far as lowest_difference,
    avg(highest_difference) over so_far as highest_difference,
    avg(arm_mean) over so_far as arm_mean,
    avg(baseline_mean) over so_far as baseline_mean,
    avg(lane_variance) over so_far as lane_variance,
    cast(
        sum(case when lane_variance is not null then arm_lanes + baseline_lanes - 2 end) over so_far
        as bigint
    ) as lane_dof
from measured
window so_far as (
    partition by scorer, metric, arm, baseline, max_value
    order by created_at nulls last, round_id
    rows between unbounded preceding and current row
);
