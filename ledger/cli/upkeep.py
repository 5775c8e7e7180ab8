"""Commands that look after a ledger's files, and change none of its events."""

from __future__ import annotations

from dataclasses import asdict
from typing import Annotated

from typer import Argument

from ledger import Ledger, UsageError
from ledger.cli.app import BriefFormat, LedgerPath, app
from ledger.cli.output import progress, say, show_json
from ledger.reports.page import plural


@app.command()
def compact(ledger: LedgerPath = None) -> None:
    """Merge small files, and delete those that were merged over an hour ago.

    Example: roundledger compact
    """
    merged, deleted = Ledger(ledger).compact()
    print(f"Merged {plural(merged, 'file')}, and deleted {deleted:,} that nothing uses any more.")


@app.command()
def copy(
    places: Annotated[
        list[str],
        Argument(metavar="[SOURCE] DESTINATION", help="Each is a folder or s3://BUCKET/PREFIX."),
    ],
    form: BriefFormat = "table",
    ledger: LedgerPath = None,
) -> None:
    """Copy a ledger to a folder or a bucket, or bring an earlier copy up to date.

    Example: roundledger copy s3://team/ledger
    """
    *sources, destination = places
    if ledger is not None:
        sources.append(ledger)
    if len(sources) > 1 or "" in sources:
        raise UsageError("Give one destination, and name the source before it or with --ledger.")
    with progress("files") as report:
        copied = Ledger(*sources).copy(destination, progress=report)
    say(f"Copied {plural(copied.files, 'data file')} to {destination}")
    if form == "json":
        show_json(asdict(copied))
    else:
        print(f"The copy is at commit {copied.commit}, head {copied.head}")
