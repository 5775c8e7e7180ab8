-- Which attempts have a log or events that a search could look into?
-- One row per (attempt_id).
-- Some harnesses write a document of steps and put none in it.
create or replace view logged_attempts as
with places as (
    select round_id, lane_id, task_id from step_sources
    where is_log and is_believed and not packs_steps
    union
    select round_id, lane_id, task_id from called_documents
    union
    select
        files.round_id, coalesce(packed.lane_id, files.lane_id) as lane_id,
        coalesce(packed.task_id, files.task_id) as task_id
    from packed_steps as packed
    inner join step_sources as files using (source_seq)
    union
    select round_id, lane_id, task_id from event_places
)

select distinct owners.attempt_id from step_owners as owners
inner join places
    on
        owners.round_id = places.round_id and owners.lane_id = places.lane_id
        and owners.task_key = coalesce(places.task_id, '');
