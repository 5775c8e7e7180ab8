-- Which running totals do the logs state, and what stands beside each?
-- One row per (seq).
-- seen_input: the input of the requests that its process made since the total before.
-- signature: equal in every repeat and replay of it.
-- opening: the signature of its counter's first total, by which a copy of the file is known.
create or replace view running_totals as
with totals as (
    select
        counter, total_line,
        min(seq) as seq,
        sum(input_tokens) as input_tokens,
        sum(cached_input_tokens) as cached_input_tokens,
        sum(output_tokens) as output_tokens,
        sum(cost_usd) as cost_usd
    from usage_entries
    where request_id is null
    group by counter, total_line
),

beside as (
    select counter, total_line, sum(input_tokens) as seen_input, max(request_id) as request_id
    from logged_requests
    where is_covered
    group by counter, total_line
),

signed as (
    select
        totals.*, beside.seen_input,
        entries.round_id, entries.place, entries.source_path, entries.log_format, entries.scope,
        entries.lineage, entries.turn_key, entries.start_no, entries.reset_no, entries.carries_on,
        entries.own_input, entries.own_cached, entries.own_output,
        concat_ws(
            '/',
            coalesce(
                entries.total_id, beside.request_id,
                case when entries.carries_on is null then cast(entries.start_no as varchar) end
            ),
            coalesce(totals.input_tokens, entries.own_input), totals.cached_input_tokens,
            coalesce(totals.output_tokens, entries.own_output)
        ) as signature
    from totals
    inner join usage_entries as entries using (seq, counter, total_line)
    left join beside using (counter, total_line)
),

unrepeated as (
    select seq from signed
    qualify signature is distinct from lag(signature) over (partition by counter order by seq)
)

select
    signed.*,
    lag(signed.seq) over in_order as previous_seq,
    first_value(signed.signature) over in_order as opening,
    concat_ws(
        '/', signed.lineage, signed.log_format, signed.turn_key, signed.signature,
        row_number() over (
            partition by signed.counter, signed.start_no, signed.signature order by signed.seq
        )
    ) as spend_key
from signed
inner join unrepeated on signed.seq = unrepeated.seq
window in_order as (partition by signed.counter order by signed.seq);
