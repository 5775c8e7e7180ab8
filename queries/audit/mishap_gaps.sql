-- Did a mishap befall one arm more often than another, on the tasks that they share?
-- One row per (arm, other_arm, mishap).
-- The Cochran-Mantel-Haenszel test with a continuity correction. Each task of each round is a
-- stratum, so a hard task, on which every arm times out, is no evidence.
-- z: the arm's mishaps beyond its share of them, in standard deviations; null if none could differ.
-- gap: the difference of the two rates, within tasks.
-- seq: of a result on the task with the largest excess.
create or replace view mishap_gaps as
with strata as (
    select
        own.arm, other.arm as other_arm, own.mishap, own.seq,
        own.hit_count, other.hit_count as other_hit_count,
        own.attempt_count, other.attempt_count as other_attempt_count,
        cast(own.hit_count + other.hit_count as double) as hits,
        cast(own.attempt_count + other.attempt_count as double) as total
    from shared_tasks
    inner join mishaps as own using (round_id, task_id, arm)
    inner join mishaps as other
        on
            shared_tasks.round_id = other.round_id
            and shared_tasks.task_id = other.task_id
            and shared_tasks.other_arm = other.arm
            and own.mishap = other.mishap
),

weighed as (
    select
        *,
        hit_count - hits * attempt_count / total as excess,
        attempt_count * other_attempt_count / total as heft,
        hits * (total - hits) / total / (total - 1) as spread
    from strata
)

select
    arm,
    other_arm,
    mishap,
    sum(hit_count) as hit_count,
    sum(attempt_count) as attempt_count,
    sum(other_hit_count) as other_hit_count,
    sum(other_attempt_count) as other_attempt_count,
    (sum(excess) - 0.5) / nullif(sqrt(sum(heft * spread)), 0) as z,
    sum(excess) / sum(heft) as gap,
    arg_max(seq, round(excess, 6) - seq / 1e15) as seq
from weighed
group by arm, other_arm, mishap;
