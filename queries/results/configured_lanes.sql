-- What names the arm of a lane that nobody labelled?
-- One row per (round_id, lane_id).
-- labelled_lane_id: a labelled lane that held the same attempts, as a shard or a regrade does.
-- arm: the name of its configuration; null if it has several.
create or replace view configured_lanes as
with labelled as (
    select distinct round_id, lane_id from lane_configurations
    where is_labelled
),

handed_on as (
    select standing.round_id, standing.lane_id, arg_max(other.stated_lane_id, other.seq) as giver
    from keyed_results as other
    inner join labelled
        on other.round_id = labelled.round_id and other.stated_lane_id = labelled.lane_id
    inner join keyed_results as standing
        on other.round_id = standing.round_id and other.attempt_key = standing.attempt_key
    where standing.is_current and (not other.is_current or other.original_path is not null)
    group by standing.round_id, standing.lane_id
)

select
    lanes.round_id,
    lanes.lane_id,
    min(handed_on.giver) as labelled_lane_id,
    case when count(distinct lanes.setup_id) = 1 then min(named.arm) end as arm
from lane_configurations as lanes
left join handed_on using (round_id, lane_id)
left join configuration_names as named
    on lanes.setup_id = named.setup_id and named.rename_seq is null
group by lanes.round_id, lanes.lane_id
having not bool_or(lanes.is_labelled);
