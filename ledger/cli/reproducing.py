"""The command that holds a saved report against the ledger's bytes."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from ledger import Ledger
from ledger.cli.app import BriefFormat, LedgerPath, app
from ledger.cli.output import say, show_json, show_page
from ledger.reports.page import Page, Table, plural


@app.command()
def reproduce(
    report: Annotated[
        Path, Argument(metavar="REPORT.json", help="A saved report: ours or the protocol's.")
    ],
    form: BriefFormat = "table",
    ledger: LedgerPath = None,
) -> None:
    """Recompute a saved report from raw bytes, and list what differs.

    Example: roundledger reproduce sample-03.json
    """
    from ledger.api import reproducing

    done = reproducing.reproduce(Ledger(ledger)._snapshot(), report)
    for warning in done.warnings:
        say(warning)
    if form == "json":
        show_json(
            {
                "compared": done.compared,
                "differences": [vars(figure) for figure in done.differences],
                "commit": done.commit.commit_no,
                "head": done.commit.head,
                "warnings": done.warnings,
            }
        )
    else:
        count = len(done.differences)
        outcome = f"{count:,} differ" if count > 1 else f"{count or 'none'} differs"
        page: Page = [
            f"Compared {plural(done.compared, 'figure')} with the bytes in the ledger "
            f"as of commit {done.commit.commit_no}: {outcome}."
        ]
        if count:
            page.append(Table.of([figure.as_text() for figure in done.differences]))
        show_page(page, form)
    raise Exit(1 if done.differences else 0)
