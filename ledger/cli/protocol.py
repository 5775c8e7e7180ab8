"""The protocol's verbs that set a round up and score it, with the protocol's flags."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option
from typer.core import TyperCommand

from ledger.api.twins import harness
from ledger.cli.app import app
from ledger.cli.output import say, show_json, show_page, show_table
from ledger.reports.page import Table, plural

FIXTURES_DIR = Path(harness.FIXTURES_DIR)
LANE_FIXTURES_DIR = Path(harness.LANE_FIXTURES_DIR)

AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
BatteryName = Annotated[
    str, Option("--battery", metavar="NAME|PATH", help="stock, tiny, or a battery's TOML file.")
]
UnusedBattery = Annotated[
    str, Option("--battery", metavar="NAME|PATH", help="Not needed: the round stands alone.")
]
FixturesDir = Annotated[Path, Option(metavar="DIR", help="Where the fixtures are kept.")]


class WithBareWrite(TyperCommand):
    """Typer has no optional values. A bare `--write` asks for what is done anyway."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        pairs = zip(args, [*args[1:], "--"], strict=False)
        kept = [word for word, after in pairs if word != "--write" or not after.startswith("-")]
        return super().parse_args(ctx, kept)


@app.command()
def fetch_fixtures(
    fixtures_dir: FixturesDir = FIXTURES_DIR,
    limit: Annotated[int | None, Option(min=0, metavar="N", help="Only the first N.")] = None,
    update: Annotated[bool, Option("--update", help="Fetch those present again.")] = False,
    battery: BatteryName = "stock",
    as_json: AsJson = False,
) -> None:
    """Clone a battery's repositories.

    Example: roundledger fetch-fixtures --battery tiny
    """
    from ledger.rounds.battery import load
    from ledger.rounds.fixtures import fetch

    fetched = fetch(load(battery), fixtures_dir, limit=limit, update=update)
    rows = [repo | repo["revision"] for repo in fetched["results"]]
    titles = {"repo_id": "fixture", "status": "status", "head_commit_short": "commit"}
    conclude(fetched, rows, titles, as_json)


@app.command()
def init(
    out_dir: Annotated[Path, Option(metavar="DIR", help="The round's folder.")],
    round_id: Annotated[
        str | None, Option(metavar="ID", help="Else the battery's name and the time.")
    ] = None,
    fixtures_dir: FixturesDir = FIXTURES_DIR,
    lane_fixtures_dir: Annotated[
        Path, Option(metavar="DIR", help="Where the lanes' checkouts will go.")
    ] = LANE_FIXTURES_DIR,
    battery: BatteryName = "stock",
    as_json: AsJson = False,
) -> None:
    """Write a round folder: plan, prompts, templates and answer key.

    Example: roundledger init --battery tiny --out-dir rounds/r1 --round-id r1
    """
    from ledger.rounds.battery import load
    from ledger.rounds.initialising import initialise

    plan = initialise(
        load(battery),
        out_dir,
        round_id=round_id,
        fixtures_dir=fixtures_dir,
        lane_fixtures_dir=lane_fixtures_dir,
    )
    for repo in plan["fixture_repos"]:
        if not repo["fixture_present"]:
            say(f"{repo['local_path']} is missing; run `roundledger fetch-fixtures`.")
    round_file = out_dir / "round.json"
    if as_json:
        show_json({"ok": True, "out_dir": str(out_dir), "round_file": str(round_file)} | plan)
    else:
        size = f"{plural(len(plan['lanes']), 'lane')} and {plural(plan['task_count'], 'task')}"
        say(f"Wrote the round {plan['round_id']}, with {size}.")
        say(f"Next: roundledger prepare-lane-fixtures --round-file {round_file}")


@app.command(cls=WithBareWrite)
def prepare_lane_fixtures(
    round_file: Annotated[Path, Option(metavar="FILE", help="The round.json that `init` wrote.")],
    lane_fixtures_dir: Annotated[
        Path | None, Option(metavar="DIR", help="Where the checkouts go; else as `init` planned.")
    ] = None,
    write: Annotated[
        Path | None, Option(metavar="[FILE]", help="Write a copy of lane-workspaces.json here.")
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Remake existing checkouts, and lose the work in them.")
    ] = False,
    battery: UnusedBattery = "stock",
    as_json: AsJson = False,
) -> None:
    """Check out each fixture for each lane, at the locked commit.

    Example: roundledger prepare-lane-fixtures --round-file rounds/r1/round.json
    """
    from ledger.rounds.workspaces import prepare

    prepared = prepare(round_file, lane_fixtures_dir, write=write, force=force)
    rows = [lane | repo for lane in prepared["results"] for repo in lane["repos"]]
    conclude(prepared, rows, {"lane_id": "lane", "repo_id": "fixture", "status": "status"}, as_json)


@app.command()
def score(
    runs_dir: Annotated[Path, Option(metavar="DIR", help="The folder of lane results.")],
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Write the report here too, as JSON.")
    ] = None,
    round_id: Annotated[str | None, Option(metavar="ID", help="Else the round's own.")] = None,
    round_root: Annotated[
        Path | None, Option(metavar="DIR", help="The round's folder; else above --runs-dir.")
    ] = None,
    battery: UnusedBattery = "stock",
    as_json: AsJson = False,
) -> None:
    """Print the protocol's report of a round folder. It needs no ledger.

    Example: roundledger score --runs-dir rounds/r1/lane-results --output rounds/r1/report.json
    """
    from ledger.reports.round_page import round_page
    from ledger.rounds import scoring

    report, problems = scoring.score(runs_dir, round_root=round_root, round_id=round_id)
    for problem in problems:
        say(problem)
    if output:
        show_json(report, output)
    if as_json:
        show_json(report)
    else:
        show_page(round_page(report), "table")


def conclude(
    document: dict[str, Any], rows: list[dict[str, Any]], titles: dict[str, str], as_json: bool
) -> None:
    if as_json:
        show_json(document)
    else:
        show_table(Table.of(rows, titles), "table")
    for error in dict.fromkeys(row["error"] for row in rows if "error" in row):
        say(error)
    raise Exit(0 if document["ok"] else 1)
