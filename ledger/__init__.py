"""Roundledger: an event-sourced ledger for coding-agent benchmarks.

What this module exports is public. So is `ledger.charts`. Every other module is internal.
"""

from ledger.api import Ledger
from ledger.errors import DamagedError, LedgerError, NotFoundError, UsageError
from ledger.operations.verify.findings import Verification
from ledger.reports.ingest_summary import IngestSummary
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
