-- Which account is believed for each figure?
-- One row per (subject).
-- The nearest that has the figure, with three exceptions. Transcripts that lack a sub-agent yield
-- to a larger account. Output that is a lower bound yields to more, and a cost that covers only
-- some requests to a higher one. Counts of cached tokens must be of the input that is believed.
create or replace view believed_accounts as
with summed as (
    select
        subject, account_no,
        sum(input_tokens) as input_tokens,
        sum(output_tokens) as output_tokens,
        sum(cost_usd) as cost_usd,
        count(cached_input_tokens) > 0 as has_cached,
        count(cache_write_tokens) > 0 as has_written,
        bool_or(lacks_agents) as lacks_agents,
        bool_or(is_lower_bound or lacks_agents) as is_lower_bound,
        bool_or(cost_usd is null and input_tokens is not null) as is_partly_costed
    from usage_accounts
    group by subject, account_no
),

doubted as (
    select
        *,
        lacks_agents and input_tokens < max(input_tokens) over rivals as is_outgrown,
        is_partly_costed and cost_usd < max(cost_usd) over rivals as is_outpriced
    from summed
    window rivals as (partition by subject)
),

compared as (
    select
        *,
        first_value(account_no) over by_input as input_account,
        first_value(is_lower_bound) over by_input as is_short,
        coalesce(input_tokens, -1) = coalesce(first_value(input_tokens) over by_input, -1)
            as agrees,
        input_tokens < first_value(input_tokens) over by_input as is_smaller
    from doubted
    window by_input as (
        partition by subject order by input_tokens is null, is_outgrown is true, account_no
    )
),

ranked as (
    select
        *,
        row_number() over (
            partition by subject
            order by
                output_tokens is null, not agrees, case when is_short then -output_tokens end,
                account_no
        ) as output_rank,
        row_number() over (
            partition by subject order by cost_usd is null, is_outpriced is true, account_no
        ) as cost_rank
    from compared
)

select
    subject,
    min(input_account) as input_account,
    min(account_no) filter (where agrees and has_cached) as cached_account,
    min(account_no) filter (where agrees and has_written) as written_account,
    min(account_no) filter (where output_rank = 1) as output_account,
    min(account_no) filter (where cost_rank = 1 and cost_usd is not null) as cost_account,
    bool_or(
        (is_short and input_tokens is not null)
        or (output_rank = 1 and output_tokens is not null and is_lower_bound)
        or (cost_rank = 1 and cost_usd is not null and (is_lower_bound or is_smaller is true))
    ) as is_lower_bound
from ranked
group by subject;
