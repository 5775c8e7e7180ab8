-- What are arms ranked by? A ranking replaces this.
-- One row per ledger.
-- pass_scorer: whose word makes a pass. It differs from scorer for a measure of effort.
create or replace view rank_rule as
select 'check' as scorer, 'score' as metric, 'check' as pass_scorer;
