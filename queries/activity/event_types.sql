-- What does each event type mean? Agents use many names for a few things.
-- One row per (event_type).
-- An operator's synonym outranks these patterns. They are tried in order.
create or replace view event_types as
with written as (
    select distinct
        event_type,
        regexp_replace(lower(event_type), '[^a-z0-9]+', '_', 'g') as words
    from line_tallies
    where event_type is not null
)

select
    written.event_type,
    coalesce(corrections.new_value, case
        when regexp_matches(written.words, '_assigned$') then 'lane_assigned'
        when regexp_matches(written.words, 'recover') then 'recovery_step'
        when regexp_matches(written.words, '^m1nd') then 'm1nd_call'
        when written.words = 'tool_call' then 'tool_call'
        when
            regexp_matches(written.words, 'handoff|^(result|artifact)s?_writ|^audit_(compl|finish)')
            then 'handoff'
        when
            regexp_matches(
                written.words, '(^|_)(patch|edit)(ed|es|s)?($|_(appl|writ|file))|^file_writ'
            )
            then 'patch_write'
        when
            regexp_matches(
                written.words, '^(run_)?(py|unit_)?tests?($|_(run|ran|pass|fail|result))'
            )
            then 'test_run'
        when regexp_matches(written.words, '(^|_)(search|grep|rg)($|_)') then 'search'
        when regexp_matches(written.words, '(^|_)(read|open|opened|view)($|_)') then 'file_read'
        when regexp_matches(written.words, '(^|_)(shell|command|cmd|bash|exec)($|_)')
            then 'shell_command'
        when regexp_matches(written.words, '(^|_)(findings?|evidence)($|_)') then 'finding'
        else 'other'
    end) as activity
from written
left join corrections
    on
        written.event_type = corrections.subject
        and corrections.correction = 'synonym'
        and corrections.is_in_force;
