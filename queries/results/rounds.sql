-- Which rounds does the ledger hold? Retracted ones are listed here, and count nowhere.
-- One row per (round_id).
-- Public.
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
    current_rounds.created_at,
    staffed.arms,
    staffed.lane_count,
    planned.task_count,
    tagged.tags,
    current_rounds.design,
    current_rounds.is_synthetic,
    current_rounds.round_id is null as is_retracted,
    stored.first_commit,
    stored.last_commit
from stored
left join current_rounds using (round_id)
left join staffed using (round_id)
left join planned using (round_id)
left join tagged using (round_id);
