-- What goes into the protocol's count maps?
-- One row per (round_id, arm, lane_id, figure, label).
-- lane_id: null on the row that sums the arm.
create or replace view protocol_counts as
with counted as (
    select round_id, lane_id, 'claim_overreach_counts' as figure, claim_overreach as label, 1 as n
    from protocol_results
    union all
    select round_id, lane_id, 'failure_classes' as figure, failure_class as label, 1 as n
    from protocol_results
    union all
    select round_id, lane_id, 'mode_success_counts' as figure, task_mode as label, 1 as n
    from protocol_results
    where final_state = 'success'
    union all
    select
        round_id, lane_id, 'comparability_classes' as figure, comparability_class as label, 1 as n
    from counted_adjudications
    union all
    select round_id, lane_id, 'event_type_counts' as figure, event_type as label, line_count as n
    from line_tallies
    where is_protocol_valid or kind = 'tool_call'
    union all
    select round_id, lane_id, 'off_vocabulary_types' as figure, event_type as label, line_count as n
    from line_tallies
    where kind = 'stream_event' and not is_protocol_valid
)

select
    counted.round_id,
    round_lanes.arm,
    counted.lane_id,
    counted.figure,
    counted.label,
    cast(sum(counted.n) as bigint) as total
from counted
inner join round_lanes using (round_id, lane_id)
where counted.label is not null
group by grouping sets (
    (counted.round_id, round_lanes.arm, counted.lane_id, counted.figure, counted.label),
    (counted.round_id, round_lanes.arm, counted.figure, counted.label)
);
