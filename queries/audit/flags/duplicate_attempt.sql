-- Which lanes hold attempts that stand in another lane or round too?
-- One row per lane and earlier place.
-- Flag: doubt.
create or replace view duplicate_attempt as
select
    copies.round_id,
    copies.lane_id,
    case when count(*) = 1 then min(copies.task_id) end as task_id,
    min(copies.source_path) as source_path,
    null as line_no,
    case when count(*) = 1 then '1 attempt is' else count(*) || ' attempts are' end
    || ' also in lane ' || firsts.lane_id || ' of round ' || firsts.round_id as detail
from attempts as copies
inner join attempts as firsts on copies.duplicate_of = firsts.attempt_id
where copies.is_valid is not false
group by copies.round_id, copies.lane_id, firsts.round_id, firsts.lane_id;
