-- Which simple commands does each call of a shell run?
-- One row per command.
-- Large.
-- program_name: without its folder, and without what launches it.
-- operands: the rest of the command, less redirections of its output.
-- is_piped: it reads what the command before it printed.
-- folder: where the call begins by going, if it goes nowhere else.
create or replace view call_commands as
with spelled as (
    select
        seq,
        case
            when contains(command, 'await tools.')
                then replace(array_to_string(regexp_extract_all(
                    replace(command, '\"', ''''), '\bcmd"?: *["`]([^"`]*)', 1
                ), chr(10)), '\n', chr(10))
            else command
        end as typed
    from logged_calls
    where command is not null
),

-- Here-documents, comments and escaped characters hold no command.
bare as (
    select
        seq,
        regexp_replace(
            regexp_replace(
                regexp_replace(
                    typed, '<<-?\s*\\?["'']?\w+["'']?([^\n]*)\n(?s:.*?)(\n\s*[A-Z_]{2,}[ \t]*\n|$)',
                    '\1;', 'g'
                ),
                '(?m)^ *#.*|\\\n|[0-9]?>&[0-9]', ' ', 'g'
            ),
            '\\[^a-z]', '_', 'g'
        ) as script
    from spelled
),

divided as (
    select
        seq,
        regexp_extract_all(script, '(?:\|\|?\s*)?(?:"[^"]*"|''[^'']*''|[^;|&()`\n"'']+)+', 0)
            as parts,
        case
            when array_length(regexp_extract_all(script, '(?:^|[\s;&(])cd ', 0)) = 1
                then nullif(regexp_extract(script, '^[\s(]*cd +["'']?([^\s;&"'']+)', 1), '')
        end as folder
    from bare
),

parted as (
    select seq, folder, array_length(parts) = 1 as is_alone, unnest(parts) as part from divided
),

launched as (
    select
        seq, folder, is_alone,
        regexp_matches(part, '^\|[^|]') as is_piped,
        regexp_replace(
            part,
            '^[\s|{]*(\w+=\S* +|(sudo|time|env|command|if|do|then|else|!|timeout \S+) +){0,9}'
            || '(\S*/)?',
            '', 'g'
        ) as command
    from parted
)

select
    seq, folder, is_alone, is_piped,
    regexp_extract(command, '^(git grep|\S*)', 1) as program_name,
    regexp_replace(command, '^\S*|\s[0-9]?>>?\s*\S+|<', ' ', 'g') as operands
from launched;
