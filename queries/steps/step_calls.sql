-- What does each transcript say of each of its calls, from its start to its end?
-- One row per (seq).
-- Large.
-- Some programs number their calls afresh in each process, so an id holds only within these lines.
create or replace view step_calls as
with seen as (
    select
        held.seq, held.round_id, held.source_path, held.line_no, held.kind,
        held.event_id, held.tool, held.command, held.exit_code,
        array_to_string(held.files, chr(10)) as files,
        cast(held.body ->> 'is_failed' as boolean) as is_failed,
        count(case when held.kind = 'run_seen' then 1 end) over (
            partition by held.round_id, held.source_path order by held.seq
        ) as process_no
    from stored_lines as held
    inner join step_sources as files using (source_seq)
    where
        not files.packs_steps and files.is_believed and (
            held.kind = 'call_seen'
            or held.kind = 'run_seen' and (held.body ->> 'restarts_ids') = 'true'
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
