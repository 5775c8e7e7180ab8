-- What do the logs say of calls that may have started a sub-agent?
-- One row per (seq).
-- Entries are paired and told from copies only among those with one id, so no others are needed.
create or replace view spawn_entries as
select log_entries.* from log_entries
inner join spawn_ids on log_entries.event_id = spawn_ids.event_id
where log_entries.kind = 'call_seen';
