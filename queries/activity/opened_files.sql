-- Which files do the logs show being read, with a tool for reading or a command that prints them?
-- One row per call and file.
-- file_path: as the call spells it, from the folder that it went to. A glob or a variable stays as
-- it is. A round's own prompts, results and streams are left out.
create or replace view opened_files as
with printing as (
    select
        seq, folder, is_alone,
        case
            when program_name in ('sed', 'awk')
                then regexp_replace(
                    operands,
                    '^(\s+(-[vF] +\S+|-\S+))*\s+("[^"]*"|''[^'']*''|\S+)|\s-e +(''[^'']*''|\S+)',
                    ' ', 'g'
                )
            else regexp_replace(operands, '\s-[ncwsv] +\S*[0-9]\S*\s|\s-b [atn]\s', ' ', 'g')
        end as operands
    from call_commands
    where
        program_name in ('cat', 'bat', 'head', 'tail', 'nl', 'less', 'more', 'tac', 'awk')
        or (program_name = 'sed' and not regexp_matches(operands, '\s(-[a-zA-Z]*i|--in-place)'))
),

words as (
    select
        seq, folder, is_alone,
        unnest(regexp_extract_all(operands, '(?:"[^"]*"|''[^'']*''|[^\s"'']+)+', 0)) as word
    from printing
),

named as (
    select seq, folder, is_alone, regexp_replace(word, '["'']', '', 'g') as word from words
    where not regexp_matches(word, '^([-+#]|[0-9]+$|[$}]$|/dev/)')
    union all
    select seq, null as folder, true as is_alone, unnest(files) as word from logged_calls
    where
        lower(tool) in ('read', 'read_file', 'notebookread', 'view', 'view_file', 'open_file')
        or (command = 'view' and regexp_matches(tool, 'edit'))
),

placed as (
    select
        calls.seq, calls.round_id, calls.lane_id, calls.task_id, calls.occurred_at,
        regexp_replace(
            replace(
                case
                    when regexp_matches(named.word, '^([A-Za-z]:|~|[$]\w+)?[/\\]') then named.word
                    else concat_ws('/', named.folder, named.word)
                end,
                chr(92), '/'
            ),
            '^([.]/)+|(/)([.]?/)+', '\2', 'g'
        ) as file_path
    from named
    inner join logged_calls as calls using (seq)
    -- Among several commands, the one that failed may be another.
    where not (named.is_alone and coalesce(calls.is_failed, false))
)

select * from placed
where not regexp_matches(file_path, '(^|/)(lane-prompts|lane-results|event-streams)/');
