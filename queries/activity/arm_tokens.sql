-- What did each lane and task spend that its arm has not counted elsewhere?
-- One row per (round_id, lane_id, task_id).
-- Of the places that show a run, the one with the most of it counts first. The others add only
-- what it lacks, and nothing if theirs is another kind of log, whose pieces cannot be matched.
-- A place that only repeats others has no row.
create or replace view arm_tokens as
with placed as (
    select
        spent.*, lanes.arm,
        concat_ws(chr(31), spent.round_id, spent.lane_id, spent.task_id) as place,
        sum(spent.input_tokens + spent.output_tokens) over this_run as run_tokens,
        count(spent.cost_usd) over this_run > 0 as has_cost,
        min(spent.seq) over this_run as run_seq
    from priced_usage as spent
    left join lanes using (round_id, lane_id)
    window this_run as (partition by spent.round_id, spent.lane_id, spent.task_id, spent.run_key)
),

compared as (
    select
        *,
        account_no = 0 and (
            place <> first_value(place) over same_piece
            or (
                run_key is not null and place <> first_value(place) over same_run
                and log_format <> first_value(log_format) over same_run
            )
        ) as is_repeat
    from placed
    window
        same_piece as (
            partition by arm, spend_key
            order by run_tokens desc nulls last, has_cost desc, run_seq asc
        ),
        same_run as (
            partition by arm, run_key order by run_tokens desc nulls last, has_cost desc, seq asc
        )
)

select
    round_id, lane_id, task_id,
    sum(input_tokens) filter (where not is_repeat) as input_tokens,
    sum(output_tokens) filter (where not is_repeat) as output_tokens,
    sum(cost_usd) filter (where not is_repeat) as cost_usd,
    bool_or(is_estimated and not is_repeat) as is_estimated
from compared
group by round_id, lane_id, task_id
having bool_and(is_repeat) filter (where account_no = 0) is not true;
