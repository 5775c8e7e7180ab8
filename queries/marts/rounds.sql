-- Which rounds does the ledger hold? Retracted ones are listed here, and count nowhere.
-- One row per (round_id).
-- created_at: as the round says; null if it does not.
-- lane_count: judges are not counted.
create or replace view rounds as
with stored as (
    select
        round_id,
        min(commit_no) as first_commit,
        max(commit_no) as last_commit
    from sources
    where round_id is not null
    group by round_id
),

staffed as (
    select
        round_id,
        array_to_string(list_sort(list(distinct arm) filter (where arm is not null)), ', ') as arms,
        count(*) as lane_count
    from lanes
    where not is_judge
    group by round_id
),

planned as (
    select
        round_id,
        count(*) as task_count
    from tasks
    group by round_id
),

tagged as (
    select
        round_id,
        array_to_string(list_sort(list(tag)), ', ') as tags
    from round_tags
    group by round_id
)

select
    stored.round_id,
    stg_rounds.created_at,
    staffed.arms,
    staffed.lane_count,
    planned.task_count,
    tagged.tags,
    stg_rounds.design,
    stg_rounds.is_synthetic,
    stg_rounds.round_id is null as is_retracted,
    stored.first_commit,
    stored.last_commit
from stored
left join stg_rounds on stored.round_id = stg_rounds.round_id
left join staffed on stored.round_id = staffed.round_id
left join planned on stored.round_id = planned.round_id
left join tagged on stored.round_id = tagged.round_id;
