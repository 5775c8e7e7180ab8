"""Narrow a round's loose sources to the few that a file may be a copy or another state of.

Asking each of them in turn would make an ingest of many small files quadratic.
"""

from __future__ import annotations

import hashlib
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from ingest.source import Source, Stated
from ledger.operations.ingest.arrivals import Arrived, without_repeats
from ledger.operations.ingest.holdings import Held, Holdings
from ledger.store.chain import Entry

FEW = 4
"""So many are asked in turn, which spares reading the openings of all."""
OPENING_BYTES = 4096


class Kin:
    """It knows every revision, so what it names must still be checked against the latest."""

    def __init__(self, holdings: Holdings, round_id: str | None) -> None:
        self.holdings, self.round_id, self.sources = holdings, round_id, holdings.sources[round_id]
        self.turns: dict[str, int] = {}
        self.paths: dict[tuple[str, object], set[str]] = defaultdict(set)
        self.sizes: list[int] = []
        self.arrived: list[Entry] = []
        """Those that are yet to be entered among the openings."""
        self.results: dict[str, set[tuple[str, ...]]] = {}
        self.unscored: set[str] = set()
        """The paths whose results are yet to be entered."""
        for held in self.sources.values():
            for entry in held.entries:
                self._index(entry)
            if held.pending and held.current.lanes is not None:
                self.arrived.append(held.current)

    def add(self, entry: Entry) -> None:
        self._index(entry)
        self.arrived.append(entry)

    def copies(self, file: Arrived) -> list[str]:
        paths = self._loose(self.paths["digest", file.digest])
        return [path for path in paths if self.sources[path].current.digest == file.digest]

    def knowing(self, digests: Iterable[str]) -> list[str]:
        """Those that once had one of these contents, even if they were withdrawn since."""
        paths = {path for digest in digests for path in self.paths["digest", digest]}
        return sorted(paths, key=self.turns.__getitem__)

    def states(self, file: Arrived) -> list[str]:
        """All that it may continue, or be an earlier state of."""
        if (lane_id := file.source.labels.get("lane_id")) is None:
            near = [self.paths["loose", True]]
        else:
            near = [self.paths["lane_id", lane_id], self.paths["lane_id", None]]
            near.append(self.paths["labelled", file.source.path.rpartition("/")[2]])
        if sum(map(len, near)) <= FEW:
            return self._loose(set().union(*near))
        found = {*self.paths["digest", file.digest], *self._shorter(file), *self._longer(file)}
        return self._loose(found)

    def of_session(self, source: Source) -> list[Held]:
        return [self.sources[path] for path in self.paths["session_id", source.session_id]]

    def holding(self, result: Stated) -> set[str]:
        """The loose sources that now have a result of this lane, task and scorer."""
        while self.unscored:
            held = self.sources[path := self.unscored.pop()]
            for cell in self.results.pop(path, ()):
                self.paths["result", cell].discard(path)
            if held.current.lanes is not None:
                self.results[path] = {each[1:] for each in self.holdings.results(held)}
                for cell in self.results[path]:
                    self.paths["result", cell].add(path)
        return self.paths.get(("result", result[1:]), set())

    def _index(self, entry: Entry) -> None:
        self.unscored.add(entry.path)
        self.turns.setdefault(entry.path, len(self.turns))
        if entry.lanes is None:
            return
        keys: list[tuple[str, object]] = [("loose", True)]
        # A masked copy, as an export holds, continues what was stored and not what arrived.
        stored = [] if entry.follows else [(entry.stored_digest, entry.stored_size)]
        for digest, size in {(entry.digest, entry.size), *stored}:
            if not self.paths["size", size]:
                insort(self.sizes, size)
            keys += [("digest", digest), ("size", size)]
        keys += [(key, entry.labels.get(key)) for key in ("lane_id", "session_id")]
        keys += [("labelled", entry.path.rpartition("/")[2])] if "arm" in entry.labels else []
        for key in keys:
            self.paths[key].add(entry.path)

    def _loose(self, paths: Iterable[str]) -> list[str]:
        loose = (path for path in paths if self.sources[path].current.lanes is not None)
        return sorted(loose, key=self.turns.__getitem__)

    def _shorter(self, file: Arrived) -> Iterator[str]:
        digest, start, content = hashlib.sha256(), 0, memoryview(file.content)
        for size in self.sizes[: bisect_left(self.sizes, len(content))]:
            digest.update(content[start:size])
            yield from self.paths.get(("digest", digest.hexdigest()), ())
            start = size

    def _longer(self, file: Arrived) -> Iterator[str]:
        """Those that begin as it does up to its first credential, once repeats are left out."""
        from ingest.masking import mask

        while self.arrived:
            held = self.sources[(entry := self.arrived.pop()).path]
            for load in held.pending:
                insort(self._openings, (load()[:OPENING_BYTES], entry.path))
        ids = [each for each in file.source.event_ids or () if each]
        owners = self.holdings.owners_of_ids(self.round_id) if ids else {}
        for owner in {None, *map(owners.get, ids)}:
            content = without_repeats(file, owner, self.holdings) or file.content
            start = mask(content)[0][:OPENING_BYTES].partition(b"[masked:")[0]
            yield from self._beginning_with(start)

    def _beginning_with(self, start: bytes) -> Iterator[str]:
        rest = range(bisect_left(self._openings, (start,)), len(self._openings))
        alike = takewhile(lambda at: self._openings[at][0].startswith(start), rest)
        return (self._openings[at][1] for at in alike)

    @cached_property
    def _openings(self) -> list[tuple[bytes, str]]:
        """Sorted, so that those with one beginning stand together."""
        return sorted(self.holdings.openings(self.round_id, OPENING_BYTES))
