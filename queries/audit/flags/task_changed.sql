-- Which tasks differ in their content between valid attempts?
-- One row per task of a benchmark.
-- Flag: doubt.
-- Fairness: The content of a task changed. --task and --round choose what is compared.
-- A version is placed by its arms if the task changed within a round, else by its rounds.
create or replace view task_changed as
with known as (
    select *, min(digest) over of_round <> max(digest) over of_round as is_mixed
    from task_digests
    window of_round as (partition by benchmark, task_id, round_id)
),

placed as (
    select
        *,
        case
            when bool_or(is_mixed) over (partition by benchmark, task_id) then arm
            else 'round ' || round_id
        end as place
    from known
),

versions as (
    select
        benchmark, task_id, min(seq) as seq,
        'one in ' || count(distinct attempt_key)
        || case count(distinct attempt_key) when 1 then ' attempt of ' else ' attempts of ' end
        || min(place) || case count(distinct place)
            when 1 then ''
            when 2 then ' and ' || max(place)
            else ' and ' || (count(distinct place) - 1) || ' others'
        end as held_by,
        row_number() over (partition by benchmark, task_id order by min(seq), digest) as version_no
    from placed
    group by benchmark, task_id, digest
),

changed as (
    select
        max(seq) as seq,
        'has ' || count(*)
        || case when count(*) > 2 then ' versions, such as ' else ' versions: ' end
        || array_to_string(list_sort(list(held_by) filter (where version_no <= 2)), ', and ')
            as detail
    from versions
    group by benchmark, task_id
    having count(*) > 1
)

select
    example.round_id, null as lane_id, example.task_id, example.source_path, example.line_no,
    changed.detail
from changed
inner join examined_attempts as example using (seq);
