-- Which attempts stand in another lane or round too?
-- One row per lane whose attempts all stand in one other, and otherwise per attempt.
-- Flag: doubt.
-- Fairness: Attempts stand in two places. Figures count each once; `ingest --distinct` declares
--   separate runs, and `retract` takes a round of copies out.
-- The copy raises it. So does the first place, if the round of its copy is not being read.
create or replace view duplicate_attempt as
with twins as (
    select
        attempt_twins.*,
        case
            when attempt_twins.is_copy then 'the same as in lane '
            when current_rounds.round_id is null then 'repeated in lane '
        end || attempt_twins.twin_lane_id || ' of round ' || attempt_twins.twin_round_id
            as elsewhere
    from attempt_twins
    left join current_rounds on attempt_twins.twin_round_id = current_rounds.round_id
),

placed as (
    select
        tried.round_id, tried.lane_id, tried.task_id, tried.seq, tried.source_path, tried.line_no,
        twins.elsewhere,
        count(*) over (partition by tried.round_id, tried.lane_id) as attempt_count
    from examined_attempts as tried
    left join twins using (round_id, lane_id, task_id)
    where tried.is_valid
),

named as (
    select
        round_id, lane_id, seq, source_path, line_no, elsewhere,
        case
            when
                attempt_count = 1
                or attempt_count > count(*) over (partition by round_id, lane_id, elsewhere)
                then task_id
        end as task_id
    from placed
    where elsewhere is not null
)

select
    round_id, lane_id, task_id,
    arg_min(source_path, seq) as source_path,
    arg_min(line_no, seq) as line_no,
    case when count(*) = 1 then 'the attempt is ' else 'its ' || count(*) || ' attempts are ' end
    || elsewhere as detail
from named
group by round_id, lane_id, task_id, elsewhere
union all
select
    round_id, lane_id, task_id, log_path as source_path, 1 as line_no,
    'the logged run is ' || elsewhere as detail
from twins
where log_path is not null and elsewhere is not null;
