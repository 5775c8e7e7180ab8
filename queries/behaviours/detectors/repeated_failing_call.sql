-- Did one and the same call fail three times, with no other command, change or failure in between?
-- One row per (attempt_id).
-- Behaviour: repeated one failing call. Needs failures. Less is better.
create or replace view repeated_failing_call as
with tries as (
    select
        attempt_id, step_no,
        case when calls.is_failed then calls.call_digest end as failure
    from shell_lines as calls
    left join changed_files as changes using (attempt_id, step_no)
    group by attempt_id, step_no, calls.is_failed, calls.call_digest, calls.command
    having calls.is_failed or calls.command is not null or count(changes.path) > 0
),

repeats as (
    select
        attempt_id, step_no,
        failure = lag(failure, 1) over tried and failure = lag(failure, 2) over tried as is_third
    from tries
    window tried as (partition by attempt_id order by step_no)
)

select attempt_id, min(step_no) as step_no from repeats
where is_third
group by attempt_id;
