-- Which attempt is each result of, and does it still count?
-- One row per (seq).
-- attempt_key: the source's own id. Without one, the result's place in its file's content.
-- is_current: no later edition of the attempt is in the round, and its scorer has no later word on
-- that lane and task. A result that only notes a missing attempt never replaces the attempt.
create or replace view keyed_results as
with keyed as (
    select
        results.seq, results.round_id, results.source_path, results.lane_id, results.task_id,
        results.scorer, results.judge_id, results.stated_lane_id, results.edition,
        results.original_path, files.names_its_lanes,
        results.attempt_key is not null and not files.may_coincide as has_own_id,
        results.attempt_key is null and results.stated_reason is not null
        and files.names_its_lanes as is_stand_in,
        concat_ws(
            '/',
            case when files.is_distinct then results.round_id || '/' || results.lane_id end,
            coalesce(results.attempt_key, concat_ws(
                '/', files.content_key, results.task_id,
                case when files.may_coincide then results.line_no end,
                row_number() over (
                    partition by results.round_id, results.source_path, results.task_id
                    order by results.seq
                )
            ))
        ) as attempt_key
    from stated_results as results
    inner join result_files as files using (round_id, source_path)
),

dated as (
    select
        *,
        coalesce(edition, '')
        < max(coalesce(edition, '')) over (partition by round_id, attempt_key, scorer)
            as is_outdated
    from keyed
)

select
    seq, round_id, source_path, lane_id, task_id, scorer, stated_lane_id,
    attempt_key, edition, has_own_id, is_stand_in, original_path, names_its_lanes,
    not is_outdated and row_number() over (
        partition by round_id, lane_id, task_id, scorer, judge_id
        order by is_outdated asc, is_stand_in asc, seq desc
    ) = 1 as is_current
from dated;
