"""The ledger behind a site. What was worked out for one page serves the next, until it changes."""

from __future__ import annotations

from dataclasses import dataclass, field

from ledger.engine.opening import open_session
from ledger.engine.session import Session
from ledger.store.location import Location
from ledger.store.snapshot import Snapshot

SESSIONS_KEPT = 4


@dataclass
class Source:
    location: Location
    as_of: int | str | None
    baseline: str | None
    named: str | None
    """What a command needs after --ledger, if anything."""
    _snapshot: Snapshot | None = None
    _sessions: dict[str | None, Session] = field(default_factory=dict)

    def refresh(self) -> None:
        """Compaction changes the files without a new commit."""
        old, new = self._snapshot, Snapshot(self.location)
        if old is None or (old.files, old.at(self.as_of)) != (new.files, new.at(self.as_of)):
            self._snapshot, self._sessions = new, {}

    @property
    def snapshot(self) -> Snapshot:
        self._snapshot = self._snapshot or Snapshot(self.location)
        return self._snapshot

    def session(self, round_id: str | None = None) -> Session:
        if round_id not in self._sessions:
            for stale in [key for key in self._sessions if key is not None][:-SESSIONS_KEPT]:
                del self._sessions[stale]
            self._sessions[round_id] = open_session(self.snapshot, self.as_of, round_id)
        return self._sessions[round_id]
