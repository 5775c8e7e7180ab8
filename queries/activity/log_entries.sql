-- What do the logs say, and of which run?
-- One row per (seq).
-- Large.
-- place: the round, lane and task as one value.
-- lineage: the runs among which a running total can carry on. A file that names none is its own.
-- id_scope: the runs among which one id means one request or call.
create or replace view log_entries as
with placed as (
    select
        entries.seq, entries.round_id, entries.source_path, entries.line_no, entries.kind,
        entries.event_id, entries.occurred_at, entries.tool, entries.command, entries.files,
        entries.exit_code, entries.body, log_files.digest,
        coalesce(log_files.lane_id, entries.lane_id) as lane_id,
        coalesce(log_files.task_id, entries.task_id) as task_id,
        entries.body ->> 'log_format' as log_format,
        entries.body ->> 'run_key' as named_key
    from logged_rows as entries
    left join log_files using (round_id, source_path)
    where entries.kind <> 'token_usage' and log_files.is_copy is not true
),

marked as (
    select
        placed.*, marks.turn_key, marks.model, marks.process_key, marks.is_unfinished,
        marks.lineage as marked_lineage,
        concat_ws(chr(31), placed.round_id, placed.lane_id, placed.task_id) as place,
        coalesce(case when marks.lineage is null then placed.named_key end, marks.run_key)
            as run_key,
        coalesce(marks.is_heir, false) as is_heir,
        coalesce(marks.start_no, 0) as start_no,
        coalesce(marks.reset_no, 0) as reset_no
    from placed
    left join log_marks as marks
        on
            placed.round_id = marks.round_id
            and placed.source_path = marks.source_path
            and placed.seq >= marks.seq
            and coalesce(placed.seq < marks.next_seq, true)
),

related as (
    select
        marked.*, log_formats.shares_ids,
        coalesce(log_formats.distance, 1) as distance,
        coalesce(log_scopes.scope, '') as scope,
        coalesce(
            marked.marked_lineage, marked.run_key, marked.digest,
            marked.place || marked.source_path
        ) as kin
    from marked
    left join log_formats using (log_format)
    left join log_scopes using (round_id, source_path)
)

select
    seq, round_id, lane_id, task_id, place, source_path, line_no, kind, event_id, occurred_at,
    tool, command, files, exit_code, body, log_format, distance, shares_ids,
    run_key, turn_key, model, is_heir, start_no, reset_no, scope, is_unfinished,
    digest is not null as is_transcript,
    scope || '/' || kin as lineage,
    case when shares_ids then scope else concat_ws('/', scope, kin, process_key) end as id_scope
from related;
