"""The command that runs a round."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ledger import Ledger, UsageError
from ledger.cli.app import LedgerPath, app
from ledger.cli.ingesting import announce, describe
from ledger.cli.output import say, show_json, show_table
from ledger.reports.page import Table

INTERRUPTED = 130


@app.command()
def run_round(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="A round that `init` wrote, with its lanes prepared.")
    ],
    agents: Annotated[
        list[str] | None,
        Option(
            "--agent",
            metavar="ARM=COMMAND",
            help="An arm's shell command; else the battery's. Repeatable.",
        ),
    ] = None,
    judge: Annotated[
        str | None, Option(metavar="COMMAND", help="Run the judges too, on a blind packet.")
    ] = None,
    timeout: Annotated[float, Option(min=0.001, help="Seconds that one lane may take.")] = 3600,
    jobs: Annotated[int | None, Option(min=1, help="Lanes at once; else all.")] = None,
    seed: Annotated[int, Option(help="Fixes the order in which lanes start.")] = 0,
    isolation: Annotated[bool, Option(help="Hide the key and other lanes with bubblewrap.")] = True,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
    ledger: LedgerPath = None,
) -> None:
    """Run each lane's agent and the hidden checks, then ingest. Run it again to resume.

    Example: roundledger run-round rounds/r1 --agent with_tool=~/a.sh --agent without_tool=~/b.sh
    """
    if any("=" not in agent for agent in agents or ()):
        raise UsageError("--agent takes ARM=COMMAND.")
    target = Ledger(ledger)
    try:
        summary = target.run_round(
            folder,
            agents=dict(agent.split("=", 1) for agent in agents or ()),
            judge=judge,
            timeout=timeout,
            jobs=jobs,
            seed=seed,
            isolate=isolation,
            tell=say,
        )
    except KeyboardInterrupt:
        say("Interrupted. The same command resumes, and does not redo finished lanes.")
        raise Exit(INTERRUPTED) from None
    announce(target, summary)
    (round_id,) = summary.rounds
    runs = target._session(round_id=round_id).rows("select * from lane_runs order by lane_id")
    if as_json:
        show_json({"ok": summary.ok, "round_id": round_id, "head": summary.head, "lanes": runs})
    else:
        titles = {"lane_id": "lane", "arm": "arm", "agent_seconds": "seconds", "exit_code": "exit"}
        titles |= {"timed_out": "timed out", "is_isolated": "isolated"}
        titles |= {"passed_count": "checks passed", "check_count": "of"}
        show_table(Table.of(runs, titles), "table")
        say(describe(summary).replace("\n", " "))
    raise Exit(0 if summary.ok else 1)
