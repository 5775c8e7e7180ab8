-- What is the k of pass@k? A ranking replaces this.
-- One row per ledger.
create or replace view try_rule as
select 1 as try_count;
