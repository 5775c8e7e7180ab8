"""Merge small files, so that many small ingests do not slow queries down.

Rows carry their own commit and sequence numbers, so neither the chain nor `--as-of` notices.
"""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote

from ledger.errors import DamagedError
from ledger.store.chain import sha256
from ledger.store.location import Location
from ledger.store.snapshot import DataFile, NewFile, RaceLostError, Snapshot, data_names

TIERS = (64 << 10, 512 << 10, 3 << 20)
"""Files are merged with others of about their size, so a row is rewritten only a few times."""
FILES_PER_TIER = 8
GRACE = timedelta(hours=1)
"""How long a reader may go on using files that were merged after it began."""


def crowded_tiers(files: Iterable[DataFile], at_least: int) -> list[list[DataFile]]:
    tiers = defaultdict(list)
    for file in files:
        if file.size < TIERS[-1]:
            tiers[file.shelf, bisect(TIERS, file.size)].append(file)
    return [tier[: 2 * FILES_PER_TIER] for tier in tiers.values() if len(tier) >= at_least]


def compact(snapshot: Snapshot, at_least: int = FILES_PER_TIER) -> int:
    """Merge each tier that has this many files, and say how many files were merged."""
    groups = crowded_tiers(snapshot.files, at_least)
    if not groups:
        return 0
    removed = [file for group in groups for file in group]
    digests = recorded_digests(snapshot, {file.name for file in removed})
    added = [merge(snapshot, group, digests) for group in groups]
    try:
        snapshot.commit(replace(snapshot.last, action="compact", appended=0), added, removed)
    except RaceLostError:
        for file in added:
            snapshot.location.remove(file.name)
        return 0
    return len(removed)


def merge(snapshot: Snapshot, group: Sequence[DataFile], digests: dict[str, str]) -> NewFile:
    from ledger.store import parquet

    contents = [snapshot.location.read(file.name) for file in group]
    for file, content in zip(group, contents, strict=True):
        # A merge would give a changed file a fresh digest, and so hide the change.
        if sha256(content) != digests.get(file.name):
            raise DamagedError(f"{file.name} is not as it was written; see `roundledger verify`.")
    return parquet.write(snapshot.location, group[0].shelf, parquet.read_together(contents))


def recorded_digests(snapshot: Snapshot, names: set[str]) -> dict[str, str]:
    digests: dict[str, str] = {}
    for commit in snapshot.history():
        digests |= commit.files
        if names <= digests.keys():
            break
    return digests


def sweep(snapshot: Snapshot) -> int:
    """Delete the files that were merged away before the grace period, and say how many."""
    cutoff = (datetime.now(UTC) - GRACE).isoformat()
    old = [commit for commit in snapshot.history() if commit.committed_at < cutoff]
    if not old:
        return 0
    location = snapshot.location
    then = Snapshot(location).table
    with location.explained():
        then.load_as_version(old[0].version)
    in_use = {file.name for file in snapshot.files}
    in_use |= {"/".join(unquote(uri).split("/")[-2:]) for uri in then.file_uris()}
    unused = {name for commit in old for name in commit.files} & data_names(location) - in_use
    for name in unused:
        location.remove(name)
    return len(unused)


def tidy(location: Location) -> tuple[int, int]:
    """Merge all that can be merged, then sweep. Says how many files each step took."""
    Snapshot(location)  # Taking a turn would leave a mark where there is no ledger.
    merged = 0
    with location.turn():
        while count := compact(Snapshot(location), at_least=2):
            merged += count
        return merged, sweep(Snapshot(location))
