-- What does each model that spent tokens cost, in dollars for a million?
-- One row per (model).
-- The latest price of a name counts. Letter case does not matter, and either side may leave out
-- the provider before a slash, as long as only one price fits.
-- priced_as: the name in the list of prices. A cache price that it leaves blank is the input's.
create or replace view model_prices as
with latest as (
    select
        body ->> 'model' as priced_as,
        lower(body ->> 'model') as full_name,
        cast(body ->> 'input' as double) as input_usd,
        cast(body ->> 'cache_write' as double) as cache_write_usd,
        cast(body ->> 'cached_input' as double) as cached_input_usd,
        cast(body ->> 'output' as double) as output_usd
    from stored_facts
    where kind = 'price_set'
    qualify row_number() over (partition by lower(body ->> 'model') order by seq desc) = 1
),

used as (
    select distinct model from usage_statements
),

fitting as (
    select
        used.model, latest.*,
        rank() over (partition by used.model order by latest.full_name <> lower(used.model))
            as fit_no
    from used
    inner join latest
        on
            latest.full_name in (lower(used.model), regexp_extract(lower(used.model), '[^/]*$'))
            or regexp_extract(latest.full_name, '[^/]*$') = lower(used.model)
)

select
    model, priced_as, input_usd, output_usd,
    coalesce(cache_write_usd, input_usd) as cache_write_usd,
    coalesce(cached_input_usd, input_usd) as cached_input_usd
from fitting
where fit_no = 1
qualify count(*) over (partition by model) = 1;
