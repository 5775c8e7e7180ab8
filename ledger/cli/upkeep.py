"""Commands that look after a ledger's files, and change none of its events."""

from __future__ import annotations

from ledger import Ledger
from ledger.cli.app import LedgerPath, app
from ledger.reports.page import plural


@app.command()
def compact(ledger: LedgerPath = None) -> None:
    """Merge small files, and delete those that were merged over an hour ago.

    Example: roundledger compact
    """
    merged, deleted = Ledger(ledger).compact()
    print(f"Merged {plural(merged, 'file')}, and deleted {deleted:,} that nothing uses any more.")
