-- What does each call's command run, apart from the text that it only quotes?
-- One row per (attempt_id, step_no).
-- script: a command on each line, without here-documents, comments, quoted phrases and quotation
-- marks. Of a program that calls the agent's tools, only the commands that it spells out.
create or replace view shell_lines as
with spelled as (
    select
        *,
        case
            when contains(command, 'await tools.')
                then replace(array_to_string(regexp_extract_all(
                    replace(command, '\"', ''''), '\bcmd"?: *["`]([^"`]*)', 1
                ), chr(10)), '\n', chr(10))
            else command
        end as typed
    from step_outline
    where kind = 'call'
),

unwrapped as (
    select
        *,
        regexp_replace(
            regexp_replace(
                typed, '<<-?\s*\\?["'']?\w+["'']?([^\n]*)\n(?s:.*?)(\n\s*[A-Z_]{2,}[ \t]*\n|$)',
                '\1;', 'g'
            ),
            '\b(ba|z)?sh -l?c ["'']|\\[\n"\\]', ' ', 'g'
        ) as body
    from spelled
),

unquoted as (
    select
        *,
        regexp_replace(
            body, '(?m)^ *#.*|"([\w./*~$-]*)"|''([\w./*~$-]*)''|"[^"]*"|''[^'']*''', '\1\2', 'g'
        ) as bare
    from unwrapped
)

select
    attempt_id, step_no, round_id, tool, activity, command, files, is_failed, call_digest,
    regexp_replace(regexp_replace(bare, '[)}]/', '/', 'g'), '(&&|[;|(){}\n])\s*', '
', 'g') as script
from unquoted;
