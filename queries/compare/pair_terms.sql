-- What are the terms of methods M1 to M3 for a comparison? The arm is a, the baseline is b.
-- One row per (pair_id).
-- flag_range: the size of one pass where results are pass or fail, else 0. It sets the floors
-- that keep an interval from having no width when every lane passes everything.
-- max_value: the sweeps of a study share the highest, since each may have other tasks.
create or replace view pair_terms as
with over_tasks as (
    select
        pair_id,
        count(*) as task_count,
        avg(difference) as task_difference,
        var_samp(difference) / count(*) as task_variance,
        case when count(sampling_variance) = count(*) then avg(sampling_variance) / count(*) end
            as trial_variance,
        md5(array_to_string(list_sort(list(task_id)), '/')) as task_set
    from task_differences
    group by pair_id
),

sides as (
    select
        arm_pairs.*,
        over_tasks.task_count,
        over_tasks.task_difference,
        over_tasks.task_variance,
        over_tasks.trial_variance,
        over_tasks.task_set,
        a.mean_x - b.mean_x as lane_difference,
        a.lane_count as lanes_a, b.lane_count as lanes_b,
        a.cell_count as cells_a, b.cell_count as cells_b,
        a.mean_value as mean_a, b.mean_value as mean_b,
        a.lane_variance as spread_a, b.lane_variance as spread_b,
        a.squared_residuals / a.cell_count
        / greatest(1, a.cell_count - a.lane_count - over_tasks.task_count + 1)
        + b.squared_residuals / b.cell_count
        / greatest(1, b.cell_count - b.lane_count - over_tasks.task_count + 1) as residual_variance,
        case
            when study_rounds.stopping_rule = 'sweeps' then max(a.max_value) over of_study
            else a.max_value
        end as max_value,
        a.higher_is_better,
        coalesce(current_rounds.design = 'independent', false) as is_independent,
        current_rounds.created_at,
        case
            when arm_pairs.metric = 'success' then 1
            when arm_pairs.scorer = 'recorded' then coalesce(a.max_value, 0)
            when arm_pairs.scorer = 'check' and a.is_all_or_nothing and b.is_all_or_nothing
                then a.max_value
            -- Partial marks are as lumpy as passes, and M3 has too few tasks to see that.
            when arm_pairs.scorer = 'check' and current_rounds.design = 'independent'
                then coalesce(a.max_value, 0)
            else 0
        end as flag_range
    from arm_pairs
    inner join over_tasks using (pair_id)
    inner join pair_sides as a on arm_pairs.pair_id = a.pair_id and a.is_arm
    inner join pair_sides as b on arm_pairs.pair_id = b.pair_id and not b.is_arm
    left join current_rounds on arm_pairs.round_id = current_rounds.round_id
    left join study_rounds on arm_pairs.round_id = study_rounds.round_id
    window of_study as (partition by study_rounds.study_id, arm_pairs.scorer, arm_pairs.metric)
)

select
    *,
    case when is_independent then task_difference else lane_difference end as difference,
    case when lanes_a > 1 then greatest(spread_a / lanes_a, pow(flag_range / cells_a, 2)) end
        as v_a,
    case when lanes_b > 1 then greatest(spread_b / lanes_b, pow(flag_range / cells_b, 2)) end
        as v_b,
    pow(flag_range / cells_a, 2) + pow(flag_range / cells_b, 2) as variance_floor
from sides;
