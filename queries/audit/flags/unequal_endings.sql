-- Which arms have clearly more errors, timeouts or unknown values than another?
-- One row per arm and mishap, against the arm from which it differs most clearly.
-- Flag: doubt.
-- Fairness: Attempts ended differently.
-- All pairs and mishaps that could differ share a 1% chance of a false alarm. The normal tail is
-- taken at its upper bound, density over z. With under 5 mishaps that tail is not to be trusted,
-- and a gap of under 2 in 100 is not worth an alarm.
create or replace view unequal_endings as
with tested as (
    select *, count(*) over () as test_count from mishap_gaps
    where z is not null
),

clearest as (
    select
        arm, mishap, seq, other_arm, hit_count, attempt_count, other_hit_count, other_attempt_count
    from tested
    where
        hit_count >= 5
        and gap >= 0.02
        and test_count * exp(-z * z / 2) < 0.01 * z * sqrt(2 * pi())
    qualify
        row_number() over (partition by arm, mishap order by round(z, 6) desc, other_arm asc) = 1
)

select
    example.round_id, null as lane_id, null as task_id, example.source_path, example.line_no,
    'in ' || clearest.arm || ', ' || clearest.hit_count || ' of ' || clearest.attempt_count
    || ' attempts ' || clearest.mishap || ', against ' || clearest.other_hit_count || ' of '
    || clearest.other_attempt_count || ' in ' || clearest.other_arm as detail
from clearest
inner join examined_attempts as example using (seq);
