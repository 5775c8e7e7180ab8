-- When did the ledger last learn that the harness had started a lane over?
-- One row per (round_id, lane_id).
-- The first release wrote no event for it, and only moved the lane's files aside.
create or replace view restarts as
with tries as (
    select round_id, lane_id, min(commit_no) as commit_no from stored_facts
    where kind = 'try_set_aside'
    group by round_id, lane_id, task_id, body ->> 'try_no'
    union all
    select
        round_id,
        regexp_extract(source_path, '^operator-only/[^/]+/([^/]+)/', 1) as lane_id,
        min(commit_no) as commit_no
    from arrivals
    where
        source_path like 'operator-only/interrupted/%/stream.jsonl'
        or source_path like 'operator-only/set-aside/%/stream.jsonl'
    group by round_id, source_path
)

select round_id, lane_id, max(commit_no) as commit_no from tries
group by round_id, lane_id;
