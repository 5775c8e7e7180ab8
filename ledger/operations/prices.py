"""Check a list of prices, and append it as an event."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from ingest import files, limits
from ingest.formats.prices import prices_in
from ingest.source import Source, UnusableError
from ledger.engine.opening import open_session
from ledger.errors import LedgerError
from ledger.operations.ingest.append import append
from ledger.reports.prices import Priced
from ledger.store.location import Location
from ledger.store.snapshot import Snapshot

PLACE = "prices/prices.csv"
"""Every list revises the one before, so that going back to an earlier list is a change too."""
LIMIT = 4 * limits.MIB


def record_prices(location: Location, path: Path) -> Priced:
    try:
        content = files.read(path, LIMIT)
        prices = [price for _, price in prices_in(content)]
    except UnusableError as error:
        raise LedgerError(f"{path}: {error}. No price was recorded.") from error
    source = Source(None, PLACE, "prices", str(path), partial(bytes, content))
    done = append(location, [source], revise=True)
    for refusal in done.intake.refusals:
        raise LedgerError(f"{refusal}. No price was recorded.")
    return Priced(open_session(Snapshot(location)), prices, is_new=done.draft is not None)
