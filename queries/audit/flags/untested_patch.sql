-- Which patch tasks are called a success with no passing test after the last patch?
-- One row per (round_id, lane_id, task_id).
-- Flag: doubt.
-- A test counts if it names the task or none. After a patch that names no task, any test counts.
create or replace view untested_patch as
with tests as (
    select round_id, lane_id, task_id, max(seq) as seq from patch_steps
    where step = 'test'
    group by round_id, lane_id, task_id
),

tested as (
    select
        claims.seq,
        max(tests.seq) filter (where coalesce(tests.task_id = claims.task_id, true)) as own_seq,
        max(tests.seq) as any_seq
    from claimed_results as claims
    inner join tests using (round_id, lane_id)
    where claims.is_patch
    group by claims.seq
),

streamed as (
    select distinct round_id from lanes
    where has_stream
)

select
    claims.round_id,
    claims.lane_id,
    claims.task_id,
    case
        when patches.seq is null then 'called a success, but no passing test is on record'
        else 'called a success, but no passing test follows its last patch'
    end as detail,
    coalesce(patches.source_path, claims.source_path) as source_path,
    coalesce(patches.line_no, claims.line_no) as line_no
from claimed_results as claims
left join tested using (seq)
left join streamed using (round_id)
left join last_patches as patches using (round_id, lane_id, task_id)
left join verdicts as checks
    on
        claims.round_id = checks.round_id
        and claims.lane_id = checks.lane_id
        and claims.task_id = checks.task_id
        and checks.scorer = 'check'
where
    claims.is_patch
    and claims.final_state = 'success'
    and checks.final_state is distinct from 'success'
    and (streamed.round_id is not null or patches.seq is not null)
    and (
        tested.own_seq is null
        or tested.own_seq < patches.named_seq
        or tested.any_seq < patches.seq
    );
