-- What does each of those lines say, as text that a JSON parser accepts?
-- One row per (seq).
-- Large.
-- Output that was cut in the middle of an emoji leaves half a character, which is dropped, as
-- are bytes that are not UTF-8.
create or replace view step_texts as
with decoded as (
    select *, decode(raw, 'ignore') as written from step_lines
)

select
    seq, source_seq, line_no, kind, problem, lane_id, task_id, event_type, event_source, tool,
    command, files, exit_code, body, reader, is_log, first_own_ordinal,
    case
        when starts_with(written, '{') and not contains(written, '\ud') then written
        else regexp_replace(
            written,
            '(?i)(\\ud[89ab]..\\ud[c-f]..|\\\\)|\\ud[89a-f]..|^\x{feff}|[\r\n]+$', '\1', 'g'
        )
    end as line_text
from decoded;
