-- What did each attempt do, step by step, without the text?
-- One row per (attempt_id, step_no).
-- A sub-agent's steps follow the call that started it.
create or replace view step_outline as
select
    owners.attempt_id,
    row_number() over (
        partition by owners.attempt_id
        order by concat_ws('', sub_agents.path, lpad(cast(taken.position as varchar), 10, '0'))
    ) as step_no,
    cast(coalesce(length(sub_agents.path), 0) / 10 as bigint) as depth,
    owners.is_shared,
    taken.seq, taken.part_no, taken.round_id, taken.source_path, taken.line_no, taken.kind,
    taken.role, taken.tool, taken.activity, taken.command, taken.files, taken.is_failed,
    taken.call_digest, taken.call_position
from step_sequence as taken
inner join step_owners as owners
    on
        taken.round_id = owners.round_id and taken.lane_id = owners.lane_id
        and coalesce(taken.task_id, '') = owners.task_key
left join sub_agents on taken.place = sub_agents.place and taken.agent_key = sub_agents.agent_key
left join replaced_results as replaced
    on
        taken.round_id = replaced.round_id and taken.lane_id = replaced.lane_id
        and taken.task_id = replaced.task_id and taken.source_path = replaced.source_path
where replaced.lane_id is null;
