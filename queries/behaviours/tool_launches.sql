-- Which calls run their round's own tool as a program?
-- One row per (seq, tool).
-- A command that only names it does not: `which`, `emit`, a quoted phrase or a here-document.
create or replace view tool_launches as
with scripts as (
    select
        done.seq, wanted.tool,
        regexp_replace(
            regexp_replace(
                regexp_replace(
                    done.command,
                    '<<-?\s*["'']?\w+["'']?([^\n]*)\n(?s:.*?)(\n\s*[A-Z_]{2,}[ \t]*\n|$)',
                    '\1;', 'g'
                ),
                '\b(ba|z)?sh -l?c ["'']|\bcmd"?: *"', ';', 'g'
            ),
            '"[^"]*"|''[^'']*''', '_', 'g'
        ) as script
    from examined_calls as done
    inner join counted_tools as wanted using (round_id)
    where wanted.tool_kind = 'declared' and instr(lower(done.command), wanted.tool) > 0
),

programs as (
    select
        seq, tool,
        unnest(regexp_extract_all(
            lower(script),
            '(?:^|[;&|(`\n])\s*(?:(?:\w+=\S*|sudo|time|env|if|do|then|timeout \S+|npx|-y|uvx'
            || '|(?:uv|pipx) run|python[0-9.]* -m) +){0,9}(?:[^\s;&|]*/)?([\w.+-]*)',
            1
        )) as launched
    from scripts
)

select distinct seq, tool from programs
where launched = tool;
