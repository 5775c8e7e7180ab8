"""Fit the sources of an exported ledger in among those that this ledger holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from ingest.formats import traits_of
from ingest.source import Source
from ledger.operations.ingest.arrivals import Arrived
from ledger.operations.ingest.holdings import Held
from ledger.operations.ingest.likeness import is_same_run, names_for, shares_lanes
from ledger.operations.ingest.namesakes import Namesakes
from ledger.store.chain import Entry


@dataclass
class History:
    """Every arrival of one source in an export, oldest first."""

    sources: list[Source]

    @cached_property
    def entries(self) -> list[Entry]:
        from ledger.operations.ingest.selection import recorded_entry

        return [recorded_entry(source) for source in self.sources]

    def content(self, revision: int) -> bytes:
        pieces = zip(self.sources, self.entries, strict=True)
        return b"".join(source.load() for source, entry in pieces if entry.revision == revision)

    def latest(self) -> Arrived:
        """As the file that it was."""
        last = self.entries[-1]
        source = self.sources[-1].but(
            labels=last.labels,
            given=last.labels,
            lanes=last.lanes or (),
            is_stream=last.line_runs is not None,
        )
        return Arrived(source, self.content(last.revision), last.digest)

    def first_news(self, held: Held) -> int:
        """The position from which it goes beyond the held source."""
        entries, now = self.entries, held.current
        last = entries[-1]
        is_new_reversal = (
            last.arrival == "reverted"
            and last.revision > now.revision
            and (last.digest, last.labels) != (now.digest, now.labels)
        )
        digests = {entry.digest for entry in held.entries}
        earlier = enumerate(entries[:-1] if is_new_reversal else entries, start=1)
        start = max((after for after, entry in earlier if entry.digest in digests), default=0)
        if start < len(entries) and entries[start].follows not in (None, now.digest):
            # The two grew by other steps, so its revision is taken whole.
            return [entry.revision for entry in entries].index(entries[start].revision)
        return start


@dataclass
class Fit:
    """Where a history goes, and from which position its arrivals are stored there."""

    history: History
    path: str
    start: int = 0
    is_stale: bool = False
    replaces: bool = False
    """The held source has content that this lacks."""
    positions: Iterator[int] = field(default_factory=count)
    """The history's sources are taken in their order, and each draws the next."""


class Merging:
    """The exports of one ingest. The sources of one export are never taken for each other."""

    def __init__(self, sources: Sequence[Source], namesakes: Namesakes) -> None:
        self.namesakes, self.holdings = namesakes, namesakes.holdings
        self.histories: dict[tuple[object, ...], list[Source]] = defaultdict(list)
        for each in sources:
            if each.export:
                self.histories[each.export, each.round_id, each.path].append(each)
        self.fits: dict[tuple[object, ...], Fit] = {}
        self.taken: dict[tuple[object, ...], set[str]] = defaultdict(set)
        self.was_held: dict[tuple[object, ...], bool] = {}

    def fit_of(self, source: Source) -> Fit:
        its_round = source.export, source.round_id
        if (key := (*its_round, source.path)) not in self.fits:
            history, taken = History(self.histories[key]), self.taken[its_round]
            in_round, path = self.holdings.sources[source.round_id], source.path
            was_held = self.was_held.setdefault(its_round, bool(in_round))
            if was_held and history.entries[-1].lanes is not None:
                path = self._path_of(history, taken)
            taken.add(path)
            held = in_round.get(path)
            self.fits[key] = self._onto(held, history) if held else Fit(history, path)
        return self.fits[key]

    def _onto(self, held: Held, history: History) -> Fit:
        path, start = held.current.path, history.first_news(held)
        if all(entry.follows for entry in history.entries[start:]):
            return Fit(history, path, start)
        is_earlier, is_later = self._as_states(history.latest(), held)
        if is_earlier and (is_later or not self.namesakes.revise):
            return Fit(history, path, len(history.entries), is_stale=not is_later)
        return Fit(history, path, start, replaces=not is_later)

    def _path_of(self, history: History, taken: set[str]) -> str:
        """That of another state of it, or of a namesake that it corrects, or else a new one."""
        file = history.latest()
        source, kin = file.source, self.namesakes.kin_of(file.source)
        held = self.holdings.sources[source.round_id]

        def free(paths: list[str]) -> Iterator[str]:
            for path in sorted(paths, key=lambda path: path != source.path):
                if path not in taken and is_same_run(source, held[path], is_taken=False):
                    yield path

        for path in free(kin.knowing(each.digest for each in history.entries if each.size)):
            return path
        for path in free(kin.states(file)):
            if any(self._as_states(file, held[path])):
                return path
        names = (path for path in names_for(source) if path not in taken)
        return next(path for path in names if path not in held or shares_lanes(source, held[path]))

    def _as_states(self, file: Arrived, held: Held) -> tuple[bool, bool]:
        """Whether it begins the held stream, and whether that begins it. Both are masked."""
        if not (file.source.is_stream and file.content) or traits_of(file.source.reader).may_shrink:
            return False, False
        ours = next(self.holdings.contents(held))
        return ours.startswith(file.content), bool(ours) and file.content.startswith(ours)
