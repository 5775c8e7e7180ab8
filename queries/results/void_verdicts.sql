-- Which adjudications do not count, as they are of an earlier run or their judge's run broke?
-- One row per (seq).
-- is_stale: it names another run than the lane's latest. If either has no id, its judge began
-- before that run; if either has no time, it was in the ledger before that run replaced another.
create or replace view void_verdicts as
with said as (
    select seq, commit_no, body ->> 'run_id' as run_id from stored_facts
    where kind = 'adjudication'
),

arrived as (
    select
        seq,
        min(commit_no) over (partition by round_id, lane_id, task_id) as first_commit_no,
        min(commit_no) over (
            partition by round_id, lane_id, task_id, body ->> 'run_id', body ->> 'started_at'
        ) as commit_no
    from stored_facts
    where kind = 'lane_finished'
),

weighed as (
    select
        results.seq, results.round_id, results.lane_id, results.task_id, results.judge_id,
        results.source_path, results.line_no,
        judges.error as judge_error,
        coalesce(
            said.run_id <> runs.run_id,
            judges.started_at < runs.started_at,
            arrived.commit_no > greatest(arrived.first_commit_no, said.commit_no),
            false
        ) as is_stale
    from latest_results as results
    inner join said on results.seq = said.seq
    left join finished_runs as runs
        on
            results.round_id = runs.round_id
            and results.lane_id = runs.lane_id
            and coalesce(results.task_id = runs.task_id, true)
    left join arrived on runs.seq = arrived.seq
    left join finished_runs as judges
        on
            results.round_id = judges.round_id
            and results.judge_id = judges.lane_id
            and coalesce(results.task_id = judges.task_id, true)
    where not results.is_blank
)

select
    seq, round_id, lane_id, task_id, judge_id, source_path, line_no,
    bool_or(is_stale) as is_stale,
    coalesce(
        'the judge''s run ended in an error: ' || min(judge_error),
        'the verdict is of an earlier run of the lane'
    ) as reason
from weighed
where is_stale or judge_error is not null
group by seq, round_id, lane_id, task_id, judge_id, source_path, line_no;
