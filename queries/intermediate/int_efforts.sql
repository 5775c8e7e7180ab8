-- What did a task take, by each measure that needs no scorer? Less is better in all of them.
-- One row per (round_id, lane_id, task_id, metric).
create or replace view int_efforts as
with recorded as (
    select
        int_results.round_id,
        int_results.lane_id,
        int_results.task_id,
        unnest([
            { 'metric': 'false_starts', 'amount': cast(said.false_start_count as double) },
            { 'metric': 'time_to_context', 'amount': said.time_to_good_context_ms / 1000 },
            { 'metric': 'time_to_proof', 'amount': said.time_to_full_proof_ms / 1000 },
            { 'metric': 'files_opened', 'amount': cast(said.files_opened as double) },
            { 'metric': 'searches', 'amount': cast(said.search_iterations as double) },
            { 'metric': 'agent_time', 'amount': stg_checks.agent_seconds },
            { 'metric': 'patch_size', 'amount': cast(stg_checks.patch_lines as double) }
        ]) as effort
    from int_results
    left join stg_accounts as said on int_results.seq = said.seq
    left join stg_checks on int_results.seq = stg_checks.seq
    where int_results.scorer <> 'judge'
),

together as (
    select
        recorded.round_id,
        recorded.lane_id,
        recorded.task_id,
        recorded.effort.metric,
        recorded.effort.amount
    from recorded
    union all
    select round_id, lane_id, task_id, metric, amount from int_task_costs
    union all
    select round_id, lane_id, task_id, 'irrelevant_files_opened' as metric, irrelevant_files_opened
    from localization
    union all
    select round_id, lane_id, task_id, 'files_changed_outside' as metric, files_changed_outside
    from int_patch_scope
)

select
    round_id,
    lane_id,
    task_id,
    metric,
    amount
from together
where amount is not null;
