-- What can a search see of each step?
-- One row per (seq, part_no).
-- Large.
-- among: `commands` for calls, `output` for results and what a program printed, `words` for the
-- agent's messages and reasoning, and `prompts` for what it was told.
-- searched: its text, after the name of the tool if it is a call.
create or replace view searched_steps as
select
    seq, part_no, round_id, lane_id, task_id, source_path,
    case
        when kind = 'call' then 'commands'
        when role in ('tool', 'program') then 'output'
        when role = 'agent' then 'words'
        else 'prompts'
    end as among,
    case when kind = 'call' then concat_ws(chr(10), tool, text) else text end as searched
from spelled_steps;
