"""Notes beside the log, without which a log that is cut short would look whole.

That of the last acknowledged commit is advice for `verify` alone: a ledger opens and grows whatever
it says. That of an unfinished rebuild or copy closes the ledger.
"""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass

from ledger.errors import DamagedError
from ledger.store import log
from ledger.store.location import Location, log_name

NAME = "_acknowledged"
REBUILDING, COPYING = "_rebuilding", "_copying"
JOBS = {REBUILDING: "rebuild", COPYING: "copy"}
"""Each holds the head that its command is heading for, until it gets there."""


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


def unfinished(location: Location) -> list[str]:
    return [name for name in JOBS if location.has(name)]


def refuse_unfinished(location: Location, but: str | None = None) -> None:
    for name in unfinished(location):
        if name != but:
            raise DamagedError(
                f"The ledger at {location} is incomplete: a {JOBS[name]} into it was interrupted, "
                f"or is still running. The same `roundledger {JOBS[name]}` finishes it."
            )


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
