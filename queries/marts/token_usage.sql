-- What did each lane spend on each task?
-- One row per (round_id, lane_id, task_id).
-- task_id: null for what was spent on the lane as a whole.
-- input_tokens: cached ones included. Every figure is null where the source does not say.
create or replace view token_usage as
select
    spent.round_id,
    lanes.arm,
    spent.lane_id,
    spent.task_id,
    cast(sum(cast(spent.body ->> 'input_tokens' as bigint)) as bigint) as input_tokens,
    cast(sum(cast(spent.body ->> 'cached_input_tokens' as bigint)) as bigint)
        as cached_input_tokens,
    cast(sum(cast(spent.body ->> 'output_tokens' as bigint)) as bigint) as output_tokens,
    sum(cast(spent.body ->> 'cost_usd' as double)) as cost_usd
from stg_facts as spent
left join lanes on spent.round_id = lanes.round_id and spent.lane_id = lanes.lane_id
where spent.kind = 'token_usage'
group by spent.round_id, lanes.arm, spent.lane_id, spent.task_id;
