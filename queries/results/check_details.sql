-- What did a check record besides its verdict?
-- One row per (seq).
create or replace view check_details as
select
    seq,
    cast(body ->> 'timed_out' as boolean) as timed_out,
    cast(body ->> 'agent_seconds' as double) as agent_seconds,
    cast(body ->> 'patch_lines' as bigint) as patch_lines
from current_facts
where kind = 'check_result';
