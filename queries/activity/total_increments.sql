-- What does each running total add, for each model?
-- One row per (seq, model).
-- A total that lacks tokens adds its own turn's. So does a fork's first, if its origin is missing.
-- cost_usd: spread over the rows in no particular way. Only their sum means anything.
-- unexplained_input: what the total adds beyond the requests beside it.
create or replace view total_increments as
with totals as (
    select
        totals.*, links.is_sure,
        totals.input_tokens is null and totals.own_input is not null
        or (
            entries.is_heir and totals.previous_seq is null and links.seq is null
            and totals.own_input is not null
        ) as is_own_only
    from running_totals as totals
    inner join usage_entries as entries on totals.seq = entries.seq
    left join total_links as links on totals.seq = links.seq
),

terms as (
    select seq, seq as term_seq, 1 as sign from running_totals
    union all
    select seq, earlier_seq as term_seq, -1 as sign from total_links
),

differences as (
    select
        terms.seq, parts.model,
        sum(terms.sign * parts.input_tokens) as input_tokens,
        sum(terms.sign * parts.cached_input_tokens) as cached_input_tokens,
        sum(terms.sign * parts.cache_write_tokens) as cache_write_tokens,
        sum(terms.sign * parts.output_tokens) as output_tokens,
        sum(terms.sign * parts.cost_usd) as cost_usd
    from terms
    inner join total_parts as parts on terms.term_seq = parts.seq
    group by terms.seq, parts.model
)

select
    seq, diff.model, totals.spend_key,
    case when totals.is_own_only then own.own_input else diff.input_tokens end as input_tokens,
    case when totals.is_own_only then own.own_cached else diff.cached_input_tokens end
        as cached_input_tokens,
    case when totals.is_own_only then own.own_written else diff.cache_write_tokens end
        as cache_write_tokens,
    case when totals.is_own_only then own.own_output else diff.output_tokens end as output_tokens,
    case when totals.cost_usd is not null then coalesce(diff.cost_usd, 0) end as cost_usd,
    own.is_lower_bound or totals.is_sure is false
    or bool_and(own.is_continued) over (partition by totals.place, totals.lineage)
        as is_lower_bound,
    (
        sum(diff.input_tokens) over this_total
        - nullif(greatest(coalesce(totals.own_input, 0), coalesce(totals.seen_input, 0)), 0)
    ) / count(*) over this_total as unexplained_input
from differences as diff
inner join totals using (seq)
inner join usage_entries as own using (seq)
where not totals.is_own_only or diff.model is not distinct from own.model
window this_total as (partition by seq);
