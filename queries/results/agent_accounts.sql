-- What does an agent say of its own work on a task, besides the score?
-- One row per (seq).
create or replace view agent_accounts as
with parsed as (
    select
        seq,
        json_transform(body, '{
            "mode": "varchar", "requires_code_change": "boolean", "code_changed": "boolean",
            "false_start_count": "bigint", "search_iterations": "bigint",
            "time_to_good_context_ms": "double", "time_to_full_proof_ms": "double",
            "files_opened_count": "bigint", "tests_or_commands_run_count": "bigint",
            "has_evidence": "boolean", "claim_overreach": "varchar",
            "primary_failure_class": "varchar", "has_notes": "boolean",
            "correct_files_count": "bigint", "findings_count": "bigint"
        }') as said
    from current_facts
    where kind = 'task_result'
)

select
    parsed.seq,
    parsed.said.mode as task_mode,
    parsed.said.requires_code_change,
    parsed.said.code_changed,
    parsed.said.false_start_count,
    parsed.said.search_iterations,
    parsed.said.time_to_good_context_ms,
    parsed.said.time_to_full_proof_ms,
    parsed.said.files_opened_count as files_opened,
    parsed.said.tests_or_commands_run_count as tests_or_commands_run,
    parsed.said.has_evidence,
    parsed.said.claim_overreach,
    parsed.said.primary_failure_class as failure_class,
    parsed.said.has_notes,
    parsed.said.correct_files_count as correct_files,
    parsed.said.findings_count as finding_count
from parsed;
