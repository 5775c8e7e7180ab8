-- What do logs and `token_usage` events state? Every view of logged calls and tokens begins here.
-- One row per (seq).
-- Large.
-- A replaced result takes its calls and tokens with it.
create or replace view logged_rows as
with stated as (
    select
        seq, round_id, lane_id, task_id, source_path, line_no, kind, event_id, occurred_at,
        tool, command, files, exit_code, body
    from current_lines
    where kind in ('call_seen', 'usage_seen', 'run_seen', 'tool_offered')
    union all
    select
        seq, round_id, lane_id, task_id, source_path, line_no, kind, null as event_id, occurred_at,
        tool, null as command, null as files, exit_code, body
    from current_facts
    where kind = 'token_usage'
)

select stated.* from stated
left join replaced_results as replaced
    on
        stated.round_id = replaced.round_id
        and stated.lane_id = replaced.lane_id
        and stated.task_id = replaced.task_id
        and coalesce(stated.source_path = replaced.source_path, true)
where replaced.lane_id is null;
