-- What does each call's command run, apart from the text that it only quotes?
-- One row per (attempt_id, step_no).
-- Large.
-- script: a command on each line, without here-documents, quoted phrases and quotation marks.
create or replace view shell_lines as
with unwrapped as (
    select
        *,
        regexp_replace(
            regexp_replace(
                command, '<<-?\s*\\?["'']?\w+["'']?([^\n]*)\n(?s:.*?)(\n\s*[A-Z_]{2,}[ \t]*\n|$)',
                '\1;', 'g'
            ),
            '\b(ba|z)?sh -l?c ["'']|\\\n', ' ', 'g'
        ) as body
    from step_outline
    where kind = 'call'
)

select
    attempt_id, step_no, round_id, tool, activity, command, files, is_failed, call_digest,
    regexp_replace(
        regexp_replace(body, '"([\w./*~$-]*)"|''([\w./*~$-]*)''|"[^"]*"|''[^'']*''', '\1\2', 'g'),
        '(&&|[;|(){}\n])\s*', '
', 'g'
    ) as script
from unwrapped;
