-- Which requests does each file show?
-- One row per (seq).
-- A message split over several lines counts by the one with the most output.
-- is_covered: the process that made it went on to state a total.
-- is_after_totals: its file has totals, and it comes after them all.
create or replace view logged_requests as
with closings as (
    select counter, total_line, min(start_no) as start_no
    from usage_entries
    where request_id is null
    group by counter, total_line
),

requests as (
    select
        entries.*,
        coalesce(entries.start_no = closings.start_no, false) as is_covered,
        entries.total_line is null
        and count(entries.total_line) over (partition by entries.counter) > 0 as is_after_totals
    from usage_entries as entries
    left join closings using (counter, total_line)
)

select
    seq, counter, total_line, request_id, model, input_tokens, is_covered, is_after_totals
from requests
where request_id is not null
qualify row_number() over (
    partition by counter, request_id
    order by is_covered desc, output_tokens desc nulls last, seq desc
) = 1;
