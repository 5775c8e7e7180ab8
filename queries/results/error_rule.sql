-- Does an attempt that measured nothing count as a failure? Only if `--errors` replaces this.
-- One row per ledger.
create or replace view error_rule as
select false as errors_fail;
