-- Which kinds of fault do each arm's failed checks show?
-- One row per (round_id, arm, failure_class).
-- Public.
create or replace view check_failures as
select
    checked_attempts.round_id,
    checked_attempts.arm,
    listed_items.item as failure_class,
    count(*) as attempt_count
from checked_attempts
inner join listed_items using (seq)
where checked_attempts.is_valid and listed_items.list_name = 'failure_classes'
group by all;
