-- Which cells are pooled for two arms? Those of the rounds that compare them, less any copies.
-- One row per (scorer, metric, arm, baseline, round_id, lane_id, task_id).
-- max_value: the round's. Rounds are pooled only within one.
-- task_max: the cell's own.
create or replace view pair_trials as
select
    pairs.scorer, pairs.metric, pairs.arm, pairs.baseline, pairs.max_value,
    cells.round_id, cells.lane_id, cells.task_id,
    task_keys.task_key,
    task_keys.family_key,
    cells.arm = pairs.arm as is_arm,
    cells.is_valid,
    case when cells.is_valid then cells.value end as y,
    cells.max_value as task_max,
    cells.model, cells.repo_id, cells.task_mode, cells.category, cells.difficulty, cells.family
from pair_terms as pairs
inner join metric_cells as cells
    on
        pairs.round_id = cells.round_id
        and pairs.scorer = cells.scorer
        and pairs.metric = cells.metric
        and cells.arm in (pairs.arm, pairs.baseline)
inner join task_keys on cells.round_id = task_keys.round_id and cells.task_id = task_keys.task_id
left join repeated_cells as repeated
    on
        pairs.pair_id = repeated.pair_id
        and cells.lane_id = repeated.lane_id
        and cells.task_id = repeated.task_id
where pairs.scenario = 'observed' and repeated.pair_id is null;
