"""Turn the files that arrive into entries, leaving out all that the ledger already holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from ingest.parsing import parse_time
from ingest.source import Refusal, Source, UnusableError
from ledger.operations.ingest.arrivals import Arrived, Decision, decide
from ledger.operations.ingest.holdings import Holdings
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
    repeated_ids: int = 0

    def entries(self, sources: Sequence[Source], progress: Progress) -> Iterator[Stored]:
        sources = self._without_namesakes(sources)
        for done, file in enumerate(ahead(load, sources, window=6)):
            progress(done, len(sources))
            if isinstance(file, Refusal):
                self.refusals.append(file)
                continue
            try:
                admit = self._admit_exported if file.source.exported_as else self._admit
                if stored := admit(file):
                    self.holdings.add(stored[0]).pending.append(file.source.load)
                    self.origins.append(file.source.origin)
                    yield stored
            except UnusableError as error:
                self.refusals.append(Refusal(file.source.origin, str(error)))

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

    def _admit(self, file: Arrived) -> Stored | None:
        decision = decide(file, self.holdings, self.revise)
        stored = None if decision.status in ("unchanged", "stale") else self._store(file, decision)
        status = decision.status if stored or decision.status == "stale" else "unchanged"
        self.seen.append((file.source, decision.path, status))
        return stored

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


def load(source: Source) -> Arrived | Refusal:
    try:
        content = source.load()
    except UnusableError as error:
        return Refusal(source.origin, str(error))
    return Arrived(source, content, sha256(content))
