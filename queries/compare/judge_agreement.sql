-- How well do the agents' own scores agree with the judge's? Method M9; gap is judge less self.
-- One row per (max_score, arm).
-- Public.
-- arm: null on the row for all arms together.
-- mean_gap, gap_variance: the mean of the lanes' mean gaps, and the variance of that mean.
-- chance_abs_gap: the mean distance between any judge's score and any self-score. A judge whose
-- mean_abs_gap is no smaller shows nothing.
create or replace view judge_agreement as
with gaps as (
    select *, arm as in_arm from judge_gaps
    where arm is not null
    union all
    select *, null as in_arm from judge_gaps
),

per_lane as (
    select max_score, in_arm, avg(gap) as gap from gaps
    group by max_score, in_arm, round_id, lane_id
),

over_lanes as (
    select
        max_score,
        in_arm,
        count(*) as lane_count,
        avg(gap) as mean_gap,
        var_samp(gap) / nullif(count(gap), 0) as gap_variance
    from per_lane
    group by max_score, in_arm
),

pairs as (
    select max_score, in_arm, self_score, judge_score, count(*) as n from gaps
    where gap is not null
    group by all
),

by_chance as (
    select
        own.max_score,
        own.in_arm,
        sum(own.n * other.n * abs(other.judge_score - own.self_score)) / sum(own.n * other.n) as gap
    from pairs as own
    inner join pairs as other
        on
            own.max_score is not distinct from other.max_score
            and own.in_arm is not distinct from other.in_arm
    group by own.max_score, own.in_arm
)

select
    gaps.max_score,
    gaps.in_arm as arm,
    count(*) as cell_count,
    over_lanes.lane_count,
    over_lanes.mean_gap,
    over_lanes.gap_variance,
    avg(abs(gaps.gap)) as mean_abs_gap,
    by_chance.gap as chance_abs_gap,
    avg(cast(abs(gaps.gap) <= 1 as integer)) as within_one_share,
    count(*) filter (where gaps.self_success and gaps.judge_success) as both_success_count,
    count(*) filter (where gaps.self_success and not gaps.judge_success) as only_self_success_count,
    count(*) filter (where not gaps.self_success and gaps.judge_success)
        as only_judge_success_count,
    count(*) filter (where not (gaps.self_success or gaps.judge_success)) as neither_success_count
from gaps
inner join over_lanes
    on
        gaps.max_score is not distinct from over_lanes.max_score
        and gaps.in_arm is not distinct from over_lanes.in_arm
left join by_chance
    on
        gaps.max_score is not distinct from by_chance.max_score
        and gaps.in_arm is not distinct from by_chance.in_arm
group by all;
