-- What did each statement of tokens cost, as stated or by the prices?
-- One row per (seq, part_model).
-- is_unpriced: it has tokens that neither a stated cost nor a price covers.
-- is_lower_bound: also where an estimate lacks the input or the output.
create or replace view priced_usage as
with priced as (
    select
        said.*,
        said.needs_price and prices.model is not null as is_estimated,
        (
            coalesce(said.input_tokens, 0) * prices.input_usd
            -- Cached tokens are part of the input, so only the difference is added for them.
            + coalesce(said.cached_input_tokens, 0) * (prices.cached_input_usd - prices.input_usd)
            + coalesce(said.cache_write_tokens, 0) * (prices.cache_write_usd - prices.input_usd)
            + coalesce(said.output_tokens, 0) * prices.output_usd
        ) / 1e6 as estimate,
        count(said.input_tokens) over this_task > 0 and count(said.output_tokens) over this_task > 0
            as is_whole,
        -- A source that leaves the cache out of its input gives figures that no price fits.
        coalesce(sum(said.cached_input_tokens) over this_task, 0)
        + coalesce(sum(said.cache_write_tokens) over this_task, 0)
        <= coalesce(sum(said.input_tokens) over this_task, 0) as is_coherent
    from usage_statements as said
    left join model_prices as prices on said.model = prices.model
    window this_task as (partition by said.round_id, said.lane_id, said.task_id)
)

select
    seq, round_id, lane_id, task_id, run_key, log_format, spend_key, account_no, part_model, model,
    input_tokens, cached_input_tokens, cache_write_tokens, output_tokens,
    case when is_estimated and is_coherent then estimate else cost_usd end as cost_usd,
    is_estimated and is_coherent as is_estimated,
    needs_price and not (is_estimated and is_coherent) as is_unpriced,
    is_lower_bound or (is_estimated and is_coherent and not is_whole) as is_lower_bound
from priced;
