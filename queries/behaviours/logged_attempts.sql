-- Which attempts have a log or events that a search could look into?
-- One row per (attempt_id).
create or replace view logged_attempts as
with places as (
    select round_id, lane_id, task_id from step_sources
    where is_log and not names_its_lanes
    union
    select results.round_id, results.stated_lane_id as lane_id, results.task_id
    from attempt_results as results
    inner join step_sources as files using (round_id, source_path)
    where files.is_log
    union
    select files.round_id, held.lane_id, held.task_id from stored_lines as held
    inner join step_sources as files using (source_seq)
    where not files.is_log and held.kind in ('stream_event', 'tool_call')
)

select distinct owners.attempt_id from step_owners as owners
inner join places
    on
        owners.round_id = places.round_id and owners.lane_id = places.lane_id
        and owners.task_key = coalesce(places.task_id, '');
