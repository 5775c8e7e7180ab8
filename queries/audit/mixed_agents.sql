-- Which arms' valid attempts ran several commands in a round or study, or several versions?
-- One row per finding.
-- Outside a study a command may name its round's folder, so each round is taken alone.
-- seq: of the first result with the newest of them.
create or replace view mixed_agents as
with ran as (
    select
        tried.seq, tried.arm, runs.seq as run_seq, runs.lane_id,
        runs.agent_command, runs.agent_version,
        coalesce('study ' || study_rounds.study_id, 'round ' || tried.round_id) as place
    from examined_attempts as tried
    inner join finished_runs as runs
        on
            tried.round_id = runs.round_id
            and tried.lane_id = runs.lane_id
            and coalesce(tried.task_id = runs.task_id, true)
    left join study_rounds on tried.round_id = study_rounds.round_id
    where tried.is_valid and not tried.is_repeat
),

stated as (
    select
        seq, run_seq, arm, 'commands in ' || place as what, agent_command as setting,
        '`' || left(agent_command, 120)
        || case when length(agent_command) > 120 then '...`' else '`' end as shown
    from ran
    where agent_command is not null
    union all
    select
        seq, run_seq, arm, 'versions of its agent' as what, agent_version as setting,
        agent_version as shown
    from ran
    where agent_version is not null
),

counted as (
    select
        arm, what, min(seq) as seq, count(distinct run_seq) as run_count,
        min(shown) || ' in ' || count(distinct run_seq) as told,
        row_number() over (partition by arm, what order by count(*) desc, setting asc) as setting_no
    from stated
    group by arm, what, setting
)

select
    max(seq) as seq,
    arm || ' ran ' || count(*) || ' ' || what || ': '
    || array_to_string(list_sort(list(told) filter (where setting_no <= 4)), ', ')
    || ' of its ' || sum(run_count) || ' runs' as detail
from counted
group by arm, what
having count(*) > 1;
