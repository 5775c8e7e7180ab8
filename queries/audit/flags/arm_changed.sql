-- Which labels cover several configurations, commands or versions of an agent?
-- One row per arm and benchmark, and per finding of `mixed_agents`.
-- Flag: doubt.
-- Fairness: An arm changed. `rename-arm` or `ingest --arm` gives each part a name of its own.
create or replace view arm_changed as
with ranked as (
    select
        *,
        setting || ' in ' || having_count as counted,
        row_number() over (partition by arm, benchmark order by having_count desc, setting asc)
            as setting_no
    from mixed_settings
),

changed as (
    select
        max(seq) as seq,
        arm || case
            when max(setup_count) = 1 then ' ran in different sandboxes'
            else ' covers ' || max(setup_count) || ' configurations'
        end || ': ' || array_to_string(
            list_sort(list(counted) filter (where setting_no <= 6)), ', '
        ) || ' of its ' || max(attempt_count) || ' attempts' || case
            when count(*) > 6 then ', and more settings in some' else ''
        end as detail
    from ranked
    group by arm, benchmark
    union all
    select seq, detail from mixed_agents
)

select
    example.round_id, null as lane_id, null as task_id, example.source_path, example.line_no,
    changed.detail
from changed
inner join examined_attempts as example using (seq);
