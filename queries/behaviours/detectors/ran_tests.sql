-- Did the agent run tests, whether or not they passed?
-- One row per (attempt_id).
-- Behaviour: ran tests. Needs calls. More is better.
create or replace view ran_tests as
select attempt_id, min(step_no) as step_no from deeds
where is_test
group by attempt_id;
