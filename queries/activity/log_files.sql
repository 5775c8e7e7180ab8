-- Which lane and task does each transcript count for?
-- One row per (round_id, source_path).
-- A sub-agent that came by itself has a lane named for a thread. It counts where its parent does.
-- is_copy: a later file in the same place has the same bytes.
create or replace view log_files as
with stored as (
    select
        seq, round_id, source_path, current_sources.lane_id, current_sources.digest,
        stored_facts.body ->> '$.labels.task_id' as task_id
    from current_sources
    inner join stored_facts using (seq, round_id, source_path)
    where current_sources.is_transcript
    qualify row_number() over (partition by round_id, source_path order by seq desc) = 1
),

first_marks as (
    select round_id, source_path, run_key, parent_key, is_spawned from log_marks
    qualify row_number() over (partition by round_id, source_path order by seq) = 1
),

opened as (
    select stored.*, first_marks.run_key, first_marks.parent_key, first_marks.is_spawned
    from stored
    left join first_marks using (round_id, source_path)
),

strays as (
    select child.seq, adult.seq as parent_seq, adult.lane_id, adult.task_id
    from opened as child
    inner join opened as adult
        on child.round_id = adult.round_id and child.parent_key = adult.run_key
    where
        child.lane_id in (child.parent_key, child.run_key)
        and adult.parent_key is distinct from adult.run_key
        and coalesce(child.task_id = adult.task_id, child.task_id is null)
    qualify row_number() over (
        partition by child.seq order by adult.lane_id = child.lane_id desc, adult.seq asc
    ) = 1
),

placed as (
    select
        opened.seq, opened.round_id, opened.source_path, opened.digest,
        opened.run_key, opened.parent_key, opened.is_spawned,
        coalesce(up_3.lane_id, up_2.lane_id, up_1.lane_id, opened.lane_id) as lane_id,
        coalesce(up_3.task_id, up_2.task_id, up_1.task_id, opened.task_id) as task_id
    from opened
    left join strays as up_1 on opened.seq = up_1.seq
    left join strays as up_2 on up_1.parent_seq = up_2.seq
    left join strays as up_3 on up_2.parent_seq = up_3.seq
)

select
    round_id, source_path, lane_id, task_id, digest, run_key, parent_key, is_spawned,
    seq < max(seq) over (partition by round_id, lane_id, task_id, digest) as is_copy
from placed;
