-- What does an agent say of its own work on a task, besides the score?
-- One row per (seq).
create or replace view stg_accounts as
select
    seq,
    body ->> 'mode' as task_mode,
    cast(body ->> 'requires_code_change' as boolean) as requires_code_change,
    cast(body ->> 'code_changed' as boolean) as code_changed,
    cast(body ->> 'false_start_count' as bigint) as false_start_count,
    cast(body ->> 'search_iterations' as bigint) as search_iterations,
    cast(body ->> 'time_to_good_context_ms' as double) as time_to_good_context_ms,
    cast(body ->> 'time_to_full_proof_ms' as double) as time_to_full_proof_ms,
    cast(body ->> 'files_opened_count' as bigint) as files_opened,
    cast(body ->> 'tests_or_commands_run_count' as bigint) as tests_or_commands_run,
    cast(body ->> 'has_evidence' as boolean) as has_evidence,
    body ->> 'claim_overreach' as claim_overreach,
    body ->> 'primary_failure_class' as failure_class
from stg_facts
where kind = 'task_result';
