-- Which tasks does a report cover? Its filters narrow this.
-- One row per (round_id, task_id).
create or replace view chosen_tasks as
select round_id, task_id, repo_id, task_mode, category, difficulty, is_real_build from tasks;
