-- What does each running total hold for each model?
-- One row per (seq, model).
create or replace view total_parts as
select
    totals.seq, entries.model,
    sum(entries.input_tokens) as input_tokens,
    sum(entries.cached_input_tokens) as cached_input_tokens,
    sum(entries.cache_write_tokens) as cache_write_tokens,
    sum(entries.output_tokens) as output_tokens,
    sum(entries.cost_usd) as cost_usd
from running_totals as totals
inner join usage_entries as entries using (counter, total_line)
where entries.request_id is null
group by totals.seq, entries.model;
