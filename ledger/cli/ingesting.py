"""Commands that bring files in."""

from __future__ import annotations

import json
import signal
from collections.abc import Iterable
from pathlib import Path
from threading import Event
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from ledger import IngestSummary, Ledger, UsageError
from ledger.bundled import bundled
from ledger.cli import reading
from ledger.cli.app import BriefFormat, LedgerPath, app
from ledger.cli.output import progress, say, show_json
from ledger.reports.page import plural

PROBLEMS_SHOWN = 20
WATCH_SECONDS = 2


@app.command()
def ingest(
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Files or folders; - is standard input.")
    ],
    round_id: Annotated[
        str | None, Option("--round", help="The round's id, in place of its own.")
    ] = None,
    arm: Annotated[str | None, Option(help="The arm, for a file that names none.")] = None,
    lane: Annotated[str | None, Option(help="The lane, for a file that names none.")] = None,
    task: Annotated[str | None, Option(help="The task, for a file that names none.")] = None,
    design: Annotated[
        Literal["lanes", "independent"] | None,
        Option(help="Whether another harness's trials are independent, as is assumed, or lanes."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option(
            "--column",
            metavar="FIELD=HEADER",
            help="Which column of a table holds a field. Repeatable.",
        ),
    ] = None,
    revise: Annotated[
        bool, Option("--revise", help="Make an earlier state of a file the current one.")
    ] = False,
    keep_secrets: Annotated[
        bool, Option("--keep-secrets", help="Store credentials as they are, for good.")
    ] = False,
    watch: Annotated[
        bool, Option("--watch", help="Follow a running round until Ctrl-C or SIGTERM.")
    ] = False,
    interval: Annotated[
        float | None,
        Option(metavar="S", help=f"Seconds between looks of --watch; else {WATCH_SECONDS}."),
    ] = None,
    form: BriefFormat = "table",
    ledger: LedgerPath = None,
) -> None:
    """Append what is new in round folders, event files, transcripts and results.

    Example: roundledger ingest rounds/
    """
    target = Ledger(ledger)
    options: dict[str, Any] = {"round_id": round_id, "arm": arm, "lane_id": lane, "task_id": task}
    options |= {"revise": revise, "keep_secrets": keep_secrets, "design": design}
    if any("=" not in column for column in columns or ()):
        raise UsageError("--column takes FIELD=HEADER, as in --column arm=model.")
    options["columns"] = dict(column.split("=", 1) for column in columns or ())
    if watch:
        seconds = WATCH_SECONDS if interval is None else interval
        passes = target.watch(*paths, interval=seconds, stop=set_by_signal(), **options)
        follow(target, paths, passes, form)
        return
    if interval is not None:
        raise UsageError("--interval needs --watch.")
    with progress("files") as report:
        summary = target.ingest(*paths, **options, progress=report)
    announce(target, summary)
    if form == "json":
        show_json(public_fields(summary))
    else:
        print(describe(summary))
    raise Exit(0 if summary.ok else 1)


@app.command()
def demo(ledger: LedgerPath = None) -> None:
    """Ingest twelve synthetic rounds and print their report.

    Example: roundledger demo
    """
    target = Ledger(ledger)
    summary = target.ingest(bundled("data/rounds"))
    if summary.created:
        say(f"Created a ledger at {target.path}")
    say(describe(summary))
    say("")
    reading.report(ledger=ledger)
    say("")
    say("Next, try `report sample-03`, `compare` or `audit`.")


def set_by_signal() -> Event:
    """The first Ctrl-C or SIGTERM asks for a last pass. A second ends the process at once."""
    stop = Event()

    def handle(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)
    return stop


def follow(target: Ledger, paths: list[str], passes: Iterable[IngestSummary], form: str) -> None:
    named = (path if Path(path).exists() else f"{path} (not there yet)" for path in paths)
    say(f"Watching {', '.join(named)}. Ctrl-C ends it with a last pass.")
    for summary in passes:
        announce(target, summary)
        print(
            json.dumps(public_fields(summary)) if form == "json" else describe(summary), flush=True
        )


def public_fields(summary: IngestSummary) -> dict[str, Any]:
    return {key: value for key, value in vars(summary).items() if not key.startswith("_")}


def announce(target: Ledger, summary: IngestSummary) -> None:
    if summary.created:
        say(f"Created a ledger at {target.path}")
    for messages in (summary.warnings, summary.problems):
        for message in messages[:PROBLEMS_SHOWN]:
            say(message)
        if len(messages) > PROBLEMS_SHOWN:
            say(f"And {len(messages) - PROBLEMS_SHOWN:,} more; --format json lists them.")
    if summary.not_understood:
        say("What was not understood is stored and enters no figure. Correct it and ingest again.")
    if summary.masked:
        say(f"Masked {plural(summary.masked, 'credential')}; --keep-secrets leaves them in.")


def describe(summary: IngestSummary) -> str:
    from ledger.reports.text import visible

    rounds = summary.rounds
    where = f"round {visible(rounds[0])}" if len(rounds) == 1 else plural(len(rounds), "round")
    files = [f"{count:,} {status}" for status, count in summary.counts.items() if count]
    lines = [
        f"Appended {plural(summary.appended, 'event')} for {where}.",
        f"Files: {', '.join(files) or 'none'}. Not understood: {summary.not_understood:,}.",
    ]
    if summary.commit:
        lines.append(f"The ledger is at commit {summary.commit}, head {summary.head}")
    return "\n".join(lines)
