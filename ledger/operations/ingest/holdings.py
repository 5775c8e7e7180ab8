"""What the ledger already holds, as far as it bears on a file that arrives."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from ingest.formats import traits_of
from ledger.engine.session import Session
from ledger.store.chain import Entry
from queries.literals import literal, one_of


@dataclass
class Held:
    """Every arrival of one source, oldest first."""

    entries: list[Entry] = field(default_factory=list)
    pending: list[Callable[[], bytes]] = field(default_factory=list)
    """The content of those that are part of the commit being written."""

    @property
    def current(self) -> Entry:
        return self.entries[-1]

    def knows(self, digest: str) -> bool:
        return any(entry.digest == digest for entry in self.entries)


class Holdings:
    def __init__(self, session: Session | None, round_ids: Collection[str | None]) -> None:
        self.session = session
        self.sources: dict[str | None, dict[str, Held]] = defaultdict(dict)
        self.event_ids: dict[str | None, dict[str, str]] = {}
        named = one_of("round_id", filter(None, round_ids))
        for (record,) in self._ask(
            f"select body from stored_facts where kind = 'source' "
            f"and ({named} or round_id is null) order by seq"
        ):
            self.add(Entry(**json.loads(record)))

    def add(self, entry: Entry) -> Held:
        held = self.sources[entry.round_id].setdefault(entry.path, Held())
        held.entries.append(entry)
        return held

    def created_at(self, round_id: str | None) -> str | None:
        times = (e.created_at for held in self.sources[round_id].values() for e in held.entries)
        return next(filter(None, times), None)

    def contents(self, held: Held) -> Iterator[bytes]:
        """The bytes of each revision, newest first."""
        yield from (load() for load in reversed(held.pending))
        for revision in range(held.current.revision, 0, -1):
            rows = self._ask(
                f"select raw from stored_rows where {self._place(held.current)} "
                f"and revision = {revision} and raw is not null order by seq"
            )
            yield b"".join(raw for (raw,) in rows)

    def owners_of_ids(self, round_id: str | None) -> dict[str, str]:
        """The source that holds each event id of a round. The caller keeps it up to date."""
        if round_id not in self.event_ids:
            self.event_ids[round_id] = {
                event_id: path
                for path, held in self.sources[round_id].items()
                if traits_of(held.current.reader).has_event_ids
                for (event_id,) in self._ask(
                    f"select event_id from stored_rows where {self._place(held.current)} "
                    f"and revision = {held.current.revision} and event_id is not null"
                )
            }
        return self.event_ids[round_id]

    def _ask(self, query: str) -> list[tuple[Any, ...]]:
        return self.session.tuples(query) if self.session else []

    @staticmethod
    def _place(entry: Entry) -> str:
        return f"round_id = {literal(entry.round_id)} and source_path = {literal(entry.path)}"
