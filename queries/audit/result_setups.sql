-- How was the agent behind each result set up? As its file says, else its lane's first.
-- One row per (seq).
-- stated_seq: of the fact that lists the settings.
-- benchmark: the scope within which configurations and task ids can be compared; empty if none.
create or replace view result_setups as
with stated as (
    select
        seq, round_id, lane_id, source_path,
        body ->> 'configuration' as setup_id,
        body ->> 'name' as short_name,
        coalesce(body ->> 'scope', '') as benchmark
    from current_facts
    where kind = 'lane_configured'
),

of_files as (
    select round_id, lane_id, source_path, min(seq) as seq from stated
    group by round_id, lane_id, source_path
),

of_lanes as (
    select round_id, lane_id, min(seq) as seq from stated
    group by round_id, lane_id
)

select results.seq, stated.seq as stated_seq, stated.setup_id, stated.short_name, stated.benchmark
from stated_results as results
inner join of_lanes on results.round_id = of_lanes.round_id and results.lane_id = of_lanes.lane_id
left join of_files
    on
        results.round_id = of_files.round_id
        and results.lane_id = of_files.lane_id
        and coalesce(results.original_path, results.source_path) = of_files.source_path
inner join stated on coalesce(of_files.seq, of_lanes.seq) = stated.seq;
