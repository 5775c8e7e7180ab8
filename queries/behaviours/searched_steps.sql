-- What can a search see of each step, and for which attempts does it count?
-- One row per (attempt_id, seq, part_no).
-- Large.
-- among: `commands` for calls, `output` for results and what a program printed, `words` for the
-- agent's messages and reasoning, and `prompts` for what it was told.
-- searched: its text, and then the name of the tool if it is a call.
-- A step that two logs hold is here twice, since finding such copies takes far longer.
create or replace view searched_steps as
select
    owners.attempt_id, spelled.seq, spelled.part_no, spelled.kind, owners.is_shared,
    case
        when spelled.kind = 'call' then 'commands'
        when spelled.role in ('tool', 'program') then 'output'
        when spelled.role = 'agent' then 'words'
        else 'prompts'
    end as among,
    case
        when spelled.kind = 'call' then concat_ws(chr(10), spelled.text, spelled.tool)
        else spelled.text
    end as searched
from spelled_steps as spelled
inner join step_owners as owners
    on
        spelled.round_id = owners.round_id and spelled.lane_id = owners.lane_id
        and coalesce(spelled.task_id, '') = owners.task_key
left join replaced_results as replaced
    on
        spelled.round_id = replaced.round_id and spelled.lane_id = replaced.lane_id
        and spelled.task_id = replaced.task_id and spelled.source_path = replaced.source_path
where replaced.lane_id is null;
