"""The command that holds the agents' word against the ledger."""

from __future__ import annotations

from typing import Annotated

from typer import Exit, Option

from ledger import Ledger
from ledger.cli.app import AnyRound, AsOf, Format, LedgerPath, Out, app
from ledger.cli.output import show_page, show_table
from ledger.reports.page import Table


@app.command()
def audit(
    round_id: AnyRound = None,
    form: Format = "table",
    strict: Annotated[bool, Option("--strict", help="Exit 1 if a rule was broken.")] = False,
    as_of: AsOf = None,
    out: Out = None,
    ledger: LedgerPath = None,
) -> None:
    """Flag broken rules, and claims that the ledger does not back.

    Example: roundledger audit sample-08
    """
    from ledger.reports.audit_page import FLAGS, audit_page, flag_rows

    session = Ledger(ledger)._session(as_of, round_id)
    if form in ("json", "csv"):
        show_table(Table(*session.table(FLAGS)), form, out)
    else:
        show_page(audit_page(session), form, out)
    if strict and any(row["severity"] == "breach" for row in flag_rows(session)):
        raise Exit(1)
