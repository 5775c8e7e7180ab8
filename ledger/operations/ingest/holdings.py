"""What the ledger already holds, as far as it bears on a file that arrives."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ingest.formats import traits_of
from ingest.source import Stated
from ledger.engine.session import Session
from ledger.store.chain import Entry
from queries.literals import literal, one_of

Place = tuple[str | None, str]
"""A round, and a path in it."""

SCORERS = {"check_result": "check", "task_result": "self", "adjudication": "judge"}


@dataclass
class Held:
    """Every arrival of one source, oldest first."""

    entries: list[Entry] = field(default_factory=list)
    pending: list[Callable[[], bytes]] = field(default_factory=list)
    """The content of those that are part of the commit being written."""
    results: Collection[Stated] | None = None
    """Those of its latest revision, once they are known."""
    edition: str | None = None
    """That of its latest revision, if it is part of the commit being written."""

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

    def had_round(self, round_id: str | None) -> bool:
        """Before the commit being written."""
        return any(
            len(held.entries) > len(held.pending) for held in self.sources[round_id].values()
        )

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

    def results(self, held: Held) -> Collection[Stated]:
        if held.results is None:
            rows = self._ask(
                f"select arm, lane_id, task_id, kind from stored_facts where "
                f"{self._place(held.current)} and revision = {held.current.revision} "
                f"and {one_of('kind', [*SCORERS, 'lane_assigned'])}"
            )
            arms = {lane_id: arm for arm, lane_id, _, _ in rows if arm}
            held.results = {
                Stated(arms.get(lane_id), lane_id, task_id, SCORERS[kind])
                for _, lane_id, task_id, kind in rows
                if kind in SCORERS
            }
        return held.results

    def editions(self, held: Held) -> tuple[str, str]:
        """That of the revision that came last, and that of the one that counts."""
        if held.edition is not None:
            return held.edition, held.edition
        return self._editions.get((held.current.round_id, held.current.path), ("", ""))

    @cached_property
    def _editions(self) -> dict[Place, tuple[str, str]]:
        rows = self._ask(
            "select round_id, source_path, arg_max(edition, seq), "
            "coalesce(max(edition) filter (where is_current), '') "
            "from arrivals where edition is not null group by all"
        )
        return {(round_id, path): (last, best) for round_id, path, last, best in rows}

    def corrected_lanes(self, round_id: str | None) -> set[str]:
        """Those that an exclusion or a rename names."""
        named = f"round_id = {literal(round_id)} and lane_id is not null and is_in_force"
        return {lane for (lane,) in self._ask(f"select lane_id from corrections where {named}")}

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
