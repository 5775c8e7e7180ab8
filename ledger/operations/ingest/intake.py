"""Turn the files that arrive into entries, leaving out all that the ledger already holds."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from ingest.formats import traits_of
from ingest.parsing import parse_time
from ingest.source import Refusal, Source, UnusableError
from ledger.operations.ingest.arrivals import Arrived, Decision, Status, decide
from ledger.operations.ingest.holdings import Holdings
from ledger.operations.ingest.namesakes import Namesakes, numbered
from ledger.operations.ingest.placement import placed
from ledger.parallel import ahead
from ledger.progress import Progress
from ledger.store.chain import Arrival, Entry, Stored, sha256


@dataclass
class Intake:
    """One pass over the sources. Its lists fill as `entries` is consumed."""

    holdings: Holdings
    revise: bool = False
    keep_secrets: bool = False
    seen: list[tuple[Source, str, str]] = field(default_factory=list)
    """Each source, the path that it has in its round, and what its arrival meant."""
    origins: list[str] = field(default_factory=list)
    """Where each entry came from."""
    refusals: list[Refusal] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was assumed about the files, and the flag that says otherwise."""
    repeated_ids: int = 0
    replaced_by: dict[tuple[str | None, str], Source] = field(default_factory=dict)
    """Each held source that was revised with other content, and the file that did it."""
    _first: dict[tuple[str | None, str], Source] = field(default_factory=dict)
    """The file of this ingest that stands at each place."""
    _stale_runs: set[int] = field(default_factory=set)
    """Those whose result is of an earlier try, and whose logs must not replace the later one's."""

    def entries(self, sources: Sequence[Source], progress: Progress) -> Iterator[Stored]:
        sources = [self._in_its_round(source) for source in self._without_namesakes(sources)]
        sources = in_order_of_editions(placed(sources, self.holdings, self.notes))
        namesakes = Namesakes(self.holdings, self.revise, notes=self.notes)
        for file in map(load, sharing_a_round(sources)):
            if isinstance(file, Arrived):
                namesakes.claim_if_held(file)
        for done, file in enumerate(ahead(load, sources, window=6)):
            progress(done, len(sources))
            if isinstance(file, Refusal):
                self.refusals.append(file)
                continue
            try:
                yield from self._take(file, namesakes)
            except UnusableError as error:
                self.refusals.append(Refusal(file.source.origin, str(error)))
        yield from self._logs_of_earlier_tries()

    def _take(self, file: Arrived, namesakes: Namesakes) -> Iterator[Stored]:
        source, path = file.source, file.source.path
        if source.is_loose:
            path, labels = namesakes.place(file)
            file = replace(file, source=replace(source, labels=labels))
        if stored := self._admit_exported(file) if source.exported_as else self._admit(file, path):
            held = self.holdings.add(stored[0])
            held.pending.append(source.load)
            held.edition = source.edition
            if source.results:
                held.results = set(numbered(source.results, stored[0].labels.get("run_no", 1)))
            self.origins.append(source.origin)
            yield stored
        if source.is_loose and (look_alike := namesakes.withdrawn_by(source)):
            yield self._withdraw(look_alike, source)

    def _withdraw(self, path: str, successor: Source) -> Stored:
        """Give a held source a revision with nothing in it."""
        round_id, nothing = successor.round_id, sha256(b"")
        revision = self.holdings.sources[round_id][path].current.revision + 1
        entry = Entry(round_id, path, revision, "revised", "kept", nothing, 0, nothing, 0, None)
        held = self.holdings.add(entry)
        held.pending.append(bytes)
        held.results = ()
        self.replaced_by[round_id, path] = successor
        self.origins.append(successor.origin)
        return entry, b""

    def _logs_of_earlier_tries(self) -> Iterator[Stored]:
        """A retry takes its trial's place, but its agent's log may have another name."""
        logs = {(s.round_id, path) for s, path, _ in self.seen if traits_of(s.reader).is_transcript}
        for (round_id, path), result in list(self.replaced_by.items()):
            folder = path.rpartition("/")[0] + "/"
            if result.edition and result.run and result.run.series is not None:
                inside = {
                    other: (round_id, other) in logs
                    for other, held in self.holdings.sources[round_id].items()
                    if other.startswith(folder) and traits_of(held.current.reader).is_transcript
                }
                for other, has_arrived in inside.items():
                    if not has_arrived and any(inside.values()):
                        yield self._withdraw(other, result)

    def _in_its_round(self, source: Source) -> Source:
        if source.former_round_id and self.holdings.sources[source.former_round_id]:
            return replace(source, round_id=source.former_round_id)
        return source

    def _without_namesakes(self, sources: Sequence[Source]) -> list[Source]:
        """Leave out each round whose id belongs to a round created at another time."""
        known: dict[str | None, str] = {}
        namesakes: dict[tuple[str | None, str], Source] = {}
        for source in sources:
            if source.created_at:
                if source.round_id not in known:
                    held = self.holdings.created_at(source.round_id)
                    known[source.round_id] = held or source.created_at
                if parse_time(source.created_at) != parse_time(known[source.round_id]):
                    namesakes.setdefault((source.round_id, source.created_at), source)
        for (round_id, created_at), source in namesakes.items():
            cause = (
                f"belongs to a round {round_id} created at {created_at}, but the round with that "
                f"id was created at {known[round_id]}. Give it a new id with --round"
            )
            self.refusals.append(Refusal(source.origin, cause))
        # A file with no date could belong to either round.
        unclear = {(round_id, None) for round_id, _ in namesakes}
        left_out = namesakes.keys() | unclear
        return [
            source for source in sources if (source.round_id, source.created_at) not in left_out
        ]

    def _admit(self, file: Arrived, path: str) -> Stored | None:
        source, place = file.source, (file.source.round_id, path)
        decision = decide(file, path, self.holdings, self.revise)
        first = self._first.get(place)
        if first and decision.status in ("revised", "reverted") and first.edition == source.edition:
            decision = replace(decision, status=self._beside(first, file, decision))
        if source.run and id(source.run) in self._stale_runs:
            decision = replace(decision, status="unchanged")
        if decision.status == "stale" and source.run and source.run.series is not None:
            self._stale_runs |= {id(source.run)} if "design" in source.labels else set()
        if decision.status != "stale":
            self._first[place] = source
        stored = None if decision.status in ("unchanged", "stale") else self._store(file, decision)
        status = decision.status if stored or decision.status == "stale" else "unchanged"
        self.seen.append((source, path, status))
        is_other_content = decision.held and decision.held.current.digest != file.digest
        if status in ("revised", "reverted") and is_other_content:
            self.replaced_by[place] = source
        return stored

    def _beside(self, first: Source, file: Arrived, decision: Decision) -> Status:
        """Two files of one ingest never revise each other. One edition in two forms is a copy."""
        if file.source.edition or (decision.held and decision.held.current.digest == file.digest):
            return "unchanged"
        raise UnusableError(
            f"differs from {first.origin}, which has the same place in round {first.round_id}. "
            "To replace that, ingest it alone; to keep both, give it another --round"
        )

    def _store(self, file: Arrived, decision: Decision) -> Stored | None:
        from ingest.masking import mask
        from ledger.operations.ingest.selection import new_lines

        source, held = file.source, decision.held
        content, line_runs, repeats = new_lines(file, decision, self.holdings)
        self.repeated_ids += repeats
        if repeats and not content.strip():
            return None
        content, masked = (content, 0) if self.keep_secrets else (source.mask or mask)(content)
        grown_from = held.current if held and decision.status == "grown" else None
        return Entry(
            round_id=source.round_id,
            path=decision.path,
            revision=(held.current.revision if held else 0) + (0 if grown_from else 1),
            arrival=cast(Arrival, decision.status),
            reader=source.reader,
            digest=file.digest,
            size=len(file.content),
            stored_digest=file.digest if content is file.content else sha256(content),
            stored_size=len(content),
            line_runs=line_runs,
            follows=grown_from.digest if grown_from else None,
            masked=masked,
            labels={**(held.current.labels if held else {}), **source.labels},
            created_at=source.created_at,
            lanes=list(source.lanes) if source.is_loose else None,
        ), content

    def _admit_exported(self, file: Arrived) -> Stored | None:
        """Take a source as another ledger stored it, so that copies of it are still recognised."""
        from ledger.operations.ingest.selection import exported_entry

        entry = exported_entry(file)
        held = self.holdings.sources[entry.round_id].get(entry.path)
        is_new_reversal = (
            held and entry.arrival == "reverted" and entry.revision > held.current.revision
        )
        if held and held.knows(entry.digest) and not is_new_reversal:
            self.seen.append((file.source, entry.path, "unchanged"))
            return None
        if entry.follows and (not held or held.current.digest != entry.follows):
            raise UnusableError("continues a stream from a point where this ledger's does not end")
        self.seen.append((file.source, entry.path, entry.arrival))
        revision = (held.current.revision if held else 0) + (0 if entry.follows else 1)
        return replace(entry, revision=revision), file.content


def in_order_of_editions(sources: list[Source]) -> list[Source]:
    """The files for one place swap turns, so that the earliest edition comes first."""
    turns = defaultdict(list)
    for position, source in enumerate(sources):
        if source.edition:
            turns[source.round_id, source.path].append(position)
    ordered = list(sources)
    for positions in turns.values():
        editions = sorted((sources[at] for at in positions), key=lambda source: source.edition)
        for position, source in zip(positions, editions, strict=True):
            ordered[position] = source
    return ordered


def sharing_a_round(sources: Sequence[Source]) -> list[Source]:
    """The loose files that could be taken for each other's revisions."""
    loose = [source for source in sources if source.is_loose]
    counts = Counter((source.round_id, None if source.results else source.path) for source in loose)
    return [
        each for each in loose if counts[each.round_id, None if each.results else each.path] > 1
    ]


def load(source: Source) -> Arrived | Refusal:
    try:
        content = source.load()
    except UnusableError as error:
        return Refusal(source.origin, str(error))
    return Arrived(source, content, sha256(content))
