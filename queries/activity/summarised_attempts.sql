-- Of which attempts is only a summary stored? Their calls are unknown, even if their lane has some.
-- One row per (round_id, lane_id, task_id).
create or replace view summarised_attempts as
select distinct round_id, lane_id, task_id, true as is_summarised from current_facts
where kind = 'attempt_seen' and instr(body, '"is_summarised"') > 0;
