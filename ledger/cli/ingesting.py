"""Commands that bring files in."""

from __future__ import annotations

from typing import Annotated

from typer import Argument, Exit, Option

from ledger import IngestSummary, Ledger
from ledger.bundled import bundled
from ledger.cli import reading
from ledger.cli.app import BriefFormat, LedgerPath, app
from ledger.cli.output import progress, say, show_json
from ledger.reports.page import plural

PROBLEMS_SHOWN = 20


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
    revise: Annotated[
        bool, Option("--revise", help="Make an earlier state of a file the current one.")
    ] = False,
    keep_secrets: Annotated[
        bool, Option("--keep-secrets", help="Store credentials as they are, for good.")
    ] = False,
    form: BriefFormat = "table",
    ledger: LedgerPath = None,
) -> None:
    """Append what is new in round folders and event files.

    Example: roundledger ingest rounds/
    """
    target = Ledger(ledger)
    with progress("files") as report:
        summary = target.ingest(
            *paths,
            round_id=round_id,
            arm=arm,
            lane_id=lane,
            task_id=task,
            revise=revise,
            keep_secrets=keep_secrets,
            progress=report,
        )
    announce(target, summary)
    if form == "json":
        show_json({key: value for key, value in vars(summary).items() if not key.startswith("_")})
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
