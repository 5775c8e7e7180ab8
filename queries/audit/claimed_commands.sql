-- Which commands do lanes with a transcript say that they ran?
-- One row per item of `tests_or_commands_run`.
-- program_name, subcommand: empty unless the item starts with a common build or test program, since
-- the list is free text.
create or replace view claimed_commands as
with listed as (
    select
        claims.seq, claims.round_id, claims.lane_id, claims.task_id,
        claims.source_path, claims.line_no,
        listed_items.item,
        witnessed.has_scripted,
        regexp_replace(
            listed_items.item, '^[`$ ]*(cd [^ ]+ && )?(uv run |npx )?(python[0-9.]* -m )?', '', 'g'
        ) as command
    from claimed_results as claims
    inner join witnessed_lanes as witnessed using (round_id, lane_id)
    inner join listed_items using (seq)
    where
        listed_items.list_name = 'tests_or_commands_run'
        and not regexp_matches(lower(listed_items.item), 'not |n.t run|unavailable|unable|[(]skip')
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
