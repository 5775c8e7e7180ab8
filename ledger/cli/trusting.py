"""Commands that check a ledger, mend it and build it afresh."""

from __future__ import annotations

from dataclasses import asdict
from typing import Annotated

from typer import Exit, Option

from ledger import Ledger
from ledger.cli.app import BriefFormat, LedgerPath, app
from ledger.cli.output import progress, say, show_json, write
from ledger.reports.page import plural
from ledger.reports.text import visible


def tell(*lines: object) -> None:
    write("".join(f"{visible(str(line))}\n" for line in lines))


@app.command()
def verify(
    head: Annotated[
        str | None,
        Option(metavar="HASH", help="A head noted earlier, which must be one of the ledger's."),
    ] = None,
    form: BriefFormat = "table",
    ledger: LedgerPath = None,
) -> None:
    """Check that nothing stored was changed, removed or rolled back.

    Example: roundledger verify --head 04ccf899bca3
    """
    with progress("sources") as report:
        found = Ledger(ledger).verify(head=head, progress=report)
    if form == "json":
        show_json({"ok": found.ok, **asdict(found)})
    elif found.ok:
        tell(f"The ledger is intact at commit {found.commit}, head {found.head}", *found.notes)
    else:
        tell(*found.faults, *found.notes)
    if not found.ok:
        say(f"The ledger failed verification: {plural(len(found.faults), 'fault')}.")
        raise Exit(1)


@app.command()
def repair(ledger: LedgerPath = None) -> None:
    """Set aside a last commit that a power cut tore, and say what was lost.

    Example: roundledger repair
    """
    tell(*Ledger(ledger).repair() or ["Nothing is torn. `roundledger verify` checks the rest."])


@app.command()
def rebuild(
    out: Annotated[str, Option("--out", "-o", metavar="PATH", help="The new ledger.")],
    without: Annotated[
        list[str] | None,
        Option(metavar="ROUND/PATH", help="Leave out the sources that match. May be repeated."),
    ] = None,
    form: BriefFormat = "table",
    ledger: LedgerPath = None,
) -> None:
    """Read the stored bytes afresh, into a new ledger.

    Example: roundledger rebuild --out clean --without 'sample-03/operator-only/*'
    """
    with progress("commits") as report:
        built = Ledger(ledger).rebuild(out, without=without or (), progress=report)
    say(f"Created a ledger at {out}")
    if form == "json":
        show_json(asdict(built))
    else:
        tell(*(f"Left out {name}" for name in built.left_out))
        tell(f"The new ledger is at commit {built.commit}, head {built.head}")
