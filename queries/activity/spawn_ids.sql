-- Which ids does a call that starts a sub-agent have, in any log?
-- One row per (event_id).
create or replace view spawn_ids as
select distinct event_id from logged_rows
where kind = 'call_seen' and instr(body, '"starts_agent"') > 0;
