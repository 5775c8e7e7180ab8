-- Which earlier totals might a running total carry on from?
-- One row per (seq, earlier_seq).
-- The one before it in its file. For a file's first: any smaller one of its lineage, and one of
-- another session that is exactly what it holds beyond its own turn, as after a fork.
create or replace view total_pairs as
with firsts as (
    select * from running_totals
    where previous_seq is null and carries_on is not false
)

select seq, previous_seq as earlier_seq from running_totals
where previous_seq is not null
union
select firsts.seq, earlier.seq as earlier_seq
from firsts
inner join running_totals as earlier using (lineage, log_format)
where
    firsts.opening <> earlier.opening
    and earlier.input_tokens < firsts.input_tokens
    and earlier.input_tokens <= firsts.input_tokens - coalesce(firsts.own_input, 0)
union
select firsts.seq, earlier.seq as earlier_seq
from firsts
inner join running_totals as earlier
    on
        firsts.scope = earlier.scope
        and firsts.log_format = earlier.log_format
        and firsts.input_tokens - firsts.own_input = earlier.input_tokens
        and firsts.output_tokens - firsts.own_output = earlier.output_tokens
where firsts.own_input > 0 and earlier.input_tokens > 0 and firsts.opening <> earlier.opening;
