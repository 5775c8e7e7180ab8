-- What did a check record besides its verdict? A regrade knows less of the run than its original.
-- One row per (seq).
create or replace view check_details as
with stated as (
    select
        seq,
        round_id,
        source_path,
        cast(body ->> 'timed_out' as boolean) as timed_out,
        cast(body ->> 'agent_seconds' as double) as agent_seconds,
        cast(body ->> 'patch_lines' as bigint) as patch_lines
    from current_facts
    where kind = 'check_result'
),

originals as (
    select regrades.seq, min(runs.seq) as original_seq
    from stated_results as regrades
    inner join stated_results as runs
        on regrades.round_id = runs.round_id and regrades.original_path = runs.source_path
    group by regrades.seq
)

select
    stated.seq,
    coalesce(original.timed_out, stated.timed_out) as timed_out,
    coalesce(original.agent_seconds, stated.agent_seconds) as agent_seconds,
    coalesce(original.patch_lines, stated.patch_lines) as patch_lines
from stated
left join originals using (seq)
left join stated as original on originals.original_seq = original.seq;
