-- Which commands do lanes with a transcript say that they ran?
-- One row per item of `tests_or_commands_run`.
-- program_name, subcommand: empty unless the item starts with a common build or test program, since
-- the list is free text.
create or replace view int_claimed_commands as
with listed as (
    select
        claims.seq,
        claims.round_id,
        claims.lane_id,
        claims.task_id,
        claims.source_path,
        claims.line_no,
        stg_mentions.item,
        witnessed.has_scripted,
        regexp_replace(
            stg_mentions.item, '^[`$ ]*(cd [^ ]+ && )?(uv run |npx )?(python[0-9.]* -m )?', '', 'g'
        ) as command
    from int_claims as claims
    inner join int_witnessed_lanes as witnessed
        on claims.round_id = witnessed.round_id and claims.lane_id = witnessed.lane_id
    inner join stg_mentions on claims.seq = stg_mentions.seq
    where
        stg_mentions.list_name = 'tests_or_commands_run'
        and not regexp_matches(lower(stg_mentions.item), 'not |n.t run|unavailable|unable|[(]skip')
)

select
    *,
    regexp_extract(
        command,
        '^(pytest|unittest|tox|nox|ruff|mypy|jest|vitest|mocha|tsc|eslint|rspec|ctest|npm|pnpm|yarn|cargo|go|make|mvn|gradle|dotnet|nix|git)($|[ `])', -- noqa: LT05
        1
    ) as program_name,
    regexp_extract(command, '^(npm|pnpm|yarn|cargo|go|dotnet|git) (run )?([a-z]+)', 3) as subcommand
from listed;
