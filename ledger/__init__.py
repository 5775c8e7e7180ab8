"""Roundledger: an event-sourced ledger for coding-agent benchmarks.

What this module exports is public. So is `ledger.charts`. Every other module is internal.
"""

from ledger.api.ledger import Ledger
from ledger.api.results import IngestSummary
from ledger.errors import DamagedError, LedgerError, NotFoundError, UsageError
from ledger.store.findings import Verification
from ledger.version import VERSION

__version__ = VERSION
__all__ = [
    "DamagedError",
    "IngestSummary",
    "Ledger",
    "LedgerError",
    "NotFoundError",
    "UsageError",
    "Verification",
]
