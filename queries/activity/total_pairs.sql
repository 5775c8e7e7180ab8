-- Which earlier totals might a running total carry on from?
-- One row per (seq, earlier_seq).
-- The one before it in its file. For a file's first: any smaller one of its lineage, and one of
-- another session that, for some model, is just what it holds beyond its own turn, as in a fork.
create or replace view total_pairs as
with firsts as (
    select * from running_totals
    where previous_seq is null and carries_on is not false
),

parts as (
    select
        seq, totals.opening, totals.own_input, totals.own_output,
        total_parts.input_tokens, total_parts.output_tokens,
        concat_ws('/', totals.scope, totals.log_format, total_parts.model) as kind
    from total_parts
    inner join running_totals as totals using (seq)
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
select later.seq, earlier.seq as earlier_seq
from parts as later
inner join parts as earlier
    on
        later.kind = earlier.kind
        and later.input_tokens - later.own_input = earlier.input_tokens
        and later.output_tokens - later.own_output = earlier.output_tokens
inner join firsts on later.seq = firsts.seq
where later.own_input > 0 and earlier.input_tokens > 0 and later.opening <> earlier.opening;
