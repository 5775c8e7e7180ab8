"""A note of the last acknowledged commit. Without it, a log cut short would look whole.

It is advice for `verify` alone: a ledger opens and grows whatever it says.
"""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass

from ledger.store import log
from ledger.store.location import Location, log_name

NAME = "_acknowledged"
REBUILDING = "_rebuilding"
"""Holds the head that a rebuild is heading for, until it gets there."""
COPYING = "_copying"
"""Stands in a ledger for as long as `copy` has more to bring."""


@dataclass(frozen=True)
class Marker:
    version: int
    commit_no: int
    head: str
    digest: str
    """Of the commit's log file."""

    def is_in_log(self, location: Location) -> bool:
        return (
            location.has(log_name(self.version))
            and log.read(location, self.version).ours.get("head") == self.head
        )


def read(location: Location) -> Marker | None:
    try:
        version, commit_no, head, digest = json.loads(location.read(NAME)).values()
        return Marker(int(version), int(commit_no), str(head), str(digest))
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return None


def write(location: Location, version: int) -> None:
    file = log.read(location, version)
    marker = Marker(version, file.ours["commit_no"], file.ours["head"], file.digest)
    location.replace(NAME, json.dumps(vars(marker)).encode())


def advance(location: Location, version: int) -> None:
    """A marker whose commit is gone stays, so that the next ingest does not hide the loss."""
    # The commit is on disk by now, and a full disk must not make it look failed.
    with suppress(OSError):
        held = read(location)
        if held is None or (held.version <= version and held.is_in_log(location)):
            write(location, version)
