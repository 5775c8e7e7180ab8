-- What does each transcript say of each of its calls, from its start to its end?
-- One row per (seq).
-- Large.
-- Some programs number their calls afresh in each process, so an id holds only within these lines.
create or replace view step_calls as
with seen as (
    select
        stored.seq, stored.round_id, stored.source_path, stored.line_no, stored.kind,
        stored.event_id, stored.tool, stored.command, stored.exit_code,
        array_to_string(stored.files, chr(10)) as files,
        cast(stored.body ->> 'is_failed' as boolean) as is_failed,
        count(case when stored.kind = 'run_seen' then 1 end) over (
            partition by stored.round_id, stored.source_path order by stored.seq
        ) as process_no
    from stored_lines as stored
    inner join step_sources as files using (source_seq)
    where
        not files.packs_steps and files.is_believed and (
            stored.kind = 'call_seen'
            or stored.kind = 'run_seen' and (stored.body ->> 'restarts_ids') = 'true'
        )
)

select
    min(seq) as seq, round_id, source_path, event_id as call_id,
    min(line_no) as first_line_no, max(line_no) as last_line_no,
    max(tool) as tool, max(command) as command, max(files) as files,
    coalesce(bool_or(is_failed), max(exit_code) <> 0) as is_failed
from seen
where kind = 'call_seen'
group by round_id, source_path, process_no, event_id;
