-- Which kinds of fault do each arm's failed checks show?
-- One row per (round_id, arm, failure_class).
create or replace view check_failures as
select
    int_checked_tasks.round_id,
    int_checked_tasks.arm,
    stg_mentions.item as failure_class,
    count(*) as attempt_count
from int_checked_tasks
inner join stg_mentions on int_checked_tasks.seq = stg_mentions.seq
where int_checked_tasks.is_valid and stg_mentions.list_name = 'failure_classes'
group by all;
