-- Which total does each running total carry on from? One that starts again has no row.
-- One row per (seq).
-- is_sure: the requests beside it, or the format's rule, say so. Otherwise it merely could, and
-- to take it so gives a lower bound.
create or replace view total_links as
with by_model as (
    select
        pairs.seq, pairs.earlier_seq,
        bool_or(coalesce(later.input_tokens, 0) < earlier.input_tokens) as has_fallen,
        bool_or(later.input_tokens - earlier.input_tokens = nullif(totals.own_input, 0)) as fits
    from total_pairs as pairs
    inner join running_totals as totals on pairs.seq = totals.seq
    inner join total_parts as earlier on pairs.earlier_seq = earlier.seq
    left join total_parts as later on pairs.seq = later.seq and earlier.model = later.model
    where earlier.model is not null
    group by pairs.seq, pairs.earlier_seq
),

weighed as (
    select
        pairs.seq, pairs.earlier_seq, later.carries_on,
        later.input_tokens - earlier.input_tokens as growth,
        greatest(coalesce(later.own_input, 0), coalesce(later.seen_input, 0)) as least_growth,
        later.place = earlier.place as is_same_place,
        later.counter = earlier.counter and later.start_no = earlier.start_no and later.start_no > 0
            as is_same_process,
        -- Files tell their order only by name and by arrival.
        later.counter <> earlier.counter and later.seq < earlier.seq
        and later.source_path < earlier.source_path as seems_earlier,
        by_model.fits
        or later.input_tokens - earlier.input_tokens in (later.own_input, later.seen_input) as fits,
        not later.carries_on or by_model.has_fallen
        or later.input_tokens < earlier.input_tokens
        or later.cached_input_tokens < earlier.cached_input_tokens
        or later.output_tokens < earlier.output_tokens or later.cost_usd < earlier.cost_usd
        or (later.counter = earlier.counter and later.reset_no <> earlier.reset_no) as has_restarted
    from total_pairs as pairs
    inner join running_totals as later on pairs.seq = later.seq
    inner join running_totals as earlier on pairs.earlier_seq = earlier.seq
    left join by_model on pairs.seq = by_model.seq and pairs.earlier_seq = by_model.earlier_seq
),

possible as (
    select
        seq, earlier_seq, growth, fits,
        coalesce(fits or is_same_process or (carries_on and not seems_earlier), false) as is_sure
    from weighed
    where
        has_restarted is not true
        and (
            fits or is_same_process or carries_on
            or (is_same_place and coalesce(growth >= least_growth, true))
        )
)

select seq, earlier_seq, is_sure
from possible
qualify row_number() over (
    partition by seq order by fits is true desc, growth asc, earlier_seq asc
) = 1;
