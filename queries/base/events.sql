-- What was ever stored? Superseded, retracted and unreadable events are all here.
-- One row per (seq).
-- Public. Large.
-- seq: the ledger's order. Agents' clocks cannot be trusted, so this decides what is latest.
-- round_id: null for a correction that applies to every round.
-- kind: `stream_event`, `document`, `line`, `correction` or a type of the vocabulary.
-- raw: the line or file as stored; null where an earlier event has it, as in a table's rounds.
-- problem: why it, or one field of it, enters no figure; null if it was understood.
create or replace view events as
select
    commit_no,
    seq,
    round_id,
    source_path,
    revision,
    line_no,
    kind,
    lane_id,
    task_id,
    event_type,
    occurred_at,
    problem,
    raw
from stored_rows
where kind not in ('source', 'blank');
