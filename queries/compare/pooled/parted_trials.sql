-- Into which parts is a comparison cut? Into one, unless a question about slices replaces this.
-- One row per (part_no, scorer, metric, arm, baseline, round_id, lane_id, task_id).
-- Large.
create or replace view parted_trials as
select *, 0 as part_no from pair_trials;
