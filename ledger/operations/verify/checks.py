"""Check a ledger against itself: first the log, then the files that it lists, then their rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ingest.formats import READERS_VERSION
from ledger.errors import DamagedError, UsageError
from ledger.operations.verify.files import Census
from ledger.operations.verify.findings import Fault, Verification
from ledger.operations.verify.history import History
from ledger.operations.verify.rows import row_faults
from ledger.progress import Progress
from ledger.store import log, marker
from ledger.store.location import Location
from ledger.store.snapshot import Commit, Snapshot


def verify(location: Location, head: str | None, progress: Progress) -> Verification:
    if head is not None and not re.fullmatch("[0-9a-f]{12,64}", head := head.strip().lower()):
        raise UsageError("--head takes a head, or at least its first 12 hexadecimal digits.")
    # The marker is read before the log, so that a writer at work cannot put it ahead.
    acknowledged = marker.read(location)
    refusal = why_unopenable(location)

    history = History(location)
    faults = [*history.walk(), *history.against(acknowledged)]
    if refusal and not faults:
        faults.append(Fault(history.last.commit_no, None, refusal))
    for name in marker.unfinished(location):
        job = marker.JOBS[name]
        cause = f"a {job} into this ledger was interrupted; the same command finishes it"
        faults.append(Fault(history.last.commit_no, name, cause))

    census = Census(location, history)
    faults += census.take()
    if history.is_whole and census.is_whole:
        faults += row_faults(census, history.appends, progress)

    notes = list(unchecked(history.appends, acknowledged))
    if head is not None:
        if found := next((c for c in history.commits if c.head.startswith(head)), None):
            notes.append(f"{head} is the head of commit {found.commit_no}.")
        else:
            cause = f"No commit has the head {head}: this is another ledger, or one that was "
            faults.append(Fault(None, None, cause + "cut short or rewritten"))
    return Verification(history.last.commit_no, history.last.head, faults, notes)


def why_unopenable(location: Location) -> str | None:
    """A ledger that is absent or too new is not damaged, so those errors pass through."""
    if not log.versions(location):
        if location.has(marker.NAME):
            return "its log is gone"
        if marker.unfinished(location):
            return None
    try:
        Snapshot(location, or_unfinished=True)
    except DamagedError as error:
        return str(error).rstrip(".")
    return None


def unchecked(appends: Sequence[Commit], acknowledged: marker.Marker | None) -> Iterator[str]:
    if others := [commit.commit_no for commit in appends if commit.readers != READERS_VERSION]:
        yield (
            f"Typed values were not replayed for {len(others)} of {len(appends)} commits, from "
            f"commit {others[0]}: they claim other readers than this release has, as a forger "
            "could too. Their bytes were checked; `roundledger rebuild` reads those afresh."
        )
    if appends and acknowledged is None:
        yield f"{marker.NAME} is missing or unreadable, so only --head can show a lost last commit."
