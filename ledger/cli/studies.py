"""Commands that run a whole study, and show how it is going."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from ledger.cli.live import Live
from ledger.cli.options import AsJson, BriefFormat, Held, Named, NoLedger, pairs
from ledger.cli.output import resumable, say, show
from ledger.cli.running import Keywords, Tools, Trying
from ledger.cli.topic import Topic
from ledger.reports.frames import answer

topic = Topic("Run a study")


def subject(
    battery: Annotated[
        str | None, Option(metavar="NAME|PATH", help="stock, tiny, or a battery's TOML file.")
    ] = None,
    tasks_dir: Annotated[
        str | None, Option(metavar="DIR", help="Or a folder of tasks; stock for ours.")
    ] = None,
    tasks: Annotated[
        list[str] | None,
        Option("--task", metavar="GLOB", help="Only these tasks of the folder. Repeatable."),
    ] = None,
    out_dir: Annotated[
        Path | None,
        Option(metavar="DIR", help="The study's folder, which names it; else one in studies/."),
    ] = None,
) -> Keywords:
    return locals() | {"tasks": tasks or ()}


def cast(
    agents: Annotated[
        list[str] | None,
        Option(
            "--agent",
            metavar="ARM=AGENT",
            help="claude-code, codex or a shell command. Repeatable.",
        ),
    ] = None,
    arms_file: Annotated[
        Path | None, Option("--arms", metavar="FILE", help="Or the arms in a TOML file.")
    ] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="The model of every arm.")] = None,
    judge: Annotated[
        str | None, Option(metavar="AGENT", help="Judge each round of a battery, blind.")
    ] = None,
) -> Keywords:
    return locals() | {"agents": pairs(agents, "--agent takes ARM=AGENT.")}


def rule(
    baseline: Annotated[
        str | None, Option(metavar="ARM", help="The arm to compare against; else the battery's.")
    ] = None,
    metric: Annotated[
        str | None, Option(metavar="NAME", help="What to stop on; else the battery's, or score.")
    ] = None,
    scorer: Annotated[
        Literal["check", "judge", "self"] | None,
        Option(help="Whose scores; else the battery's, or the strongest."),
    ] = None,
    scope: Annotated[
        Literal["these-tasks", "new-tasks"] | None,
        Option(help="For a folder: repeat all its tasks (the default), or run new ones each time."),
    ] = None,
    max_rounds: Annotated[
        int | None, Option(min=1, metavar="N", help="Else 25 for a battery, and 5 for a folder.")
    ] = None,
    budget: Annotated[
        float | None, Option(metavar="USD", help="The most to spend, with judges and retries.")
    ] = None,
) -> Keywords:
    return locals()


def pace(
    keep_going: Annotated[
        bool, Option("--keep-going", help="Leave out what ends in an error, and do not stop.")
    ] = False,
    timeout: Annotated[
        float | None,
        Option(min=0.001, help="Seconds for a run; else 3600 for a battery, and 300 for a task."),
    ] = None,
    jobs: Annotated[
        int | None, Option(min=1, help="Runs at once; else all lanes, or a task for each core.")
    ] = None,
    seed: Annotated[int, Option(help="Fixes the order in which runs start.")] = 0,
    isolate: Annotated[
        bool,
        Option(
            "--isolation/--no-isolation", help="Hide the answers and other runs with bubblewrap."
        ),
    ] = True,
) -> Keywords:
    return locals()


@topic.command()
def run_study(
    what: Annotated[Keywords, subject],
    who: Annotated[Keywords, cast],
    tools: Tools,
    until: Annotated[Keywords, rule],
    trying: Trying,
    how: Annotated[Keywords, pace],
    ledger: Held,
    as_json: AsJson = False,
) -> None:
    """Run, judge and compare round after round, up to a verdict. Run it again to resume.

    --mcp-server and --skill go to a battery's arms with the tool, or else to all but the baseline.

    Example: roundledger run-study --battery tiny --agent with_tool=codex
    --agent without_tool=codex --mcp-server codemap=codemap-mcp --max-rounds 10
    """
    options, live = what | who | tools | until | trying | how, Live()
    with resumable("runs"):
        try:
            end = answer(ledger.run_study, **options, tell=live.tell, show=live.show)
        finally:
            live.erase()
    show(end, "json" if as_json else "table")
    if end.rows:
        say(f"For the details: roundledger compare --tag {shlex.quote(end.study_id)}")
    raise Exit(0 if end.ok else 1)


@topic.command()
def status(
    ledger: NoLedger,
    _unused: Named,
    folder: Annotated[
        Path, Argument(metavar="[FOLDER]", help="A study's or a round's folder, or one above it.")
    ] = Path(),
    form: BriefFormat = "table",
    as_json: AsJson = False,
) -> None:
    """Show each lane's state, last activity and spend, while a study or a round runs.

    Example: roundledger status studies/tiny
    """
    show(answer(ledger.status, folder), "json" if as_json else form)
