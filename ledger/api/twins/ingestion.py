"""Bring files in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from threading import Event
from typing import TYPE_CHECKING, Literal

from ledger.api.twins.base import Base, StrPath

if TYPE_CHECKING:
    from ledger.api.results import IngestSummary


class Ingestion(Base):
    def ingest(
        self,
        *paths: StrPath,
        round_id: str | None = None,
        arm: str | None = None,
        lane_id: str | None = None,
        task_id: str | None = None,
        revise: bool = False,
        keep_secrets: bool = False,
        design: Literal["lanes", "independent"] | None = None,
        columns: Mapping[str, str] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> IngestSummary:
        """Append what is new in files and folders as one commit. `-` is standard input."""
        from ingest.source import Given
        from ledger.api.ingesting import ingest

        given = Given(round_id, arm, lane_id, task_id, design, columns or {})
        return ingest(self._location, paths, given, revise, keep_secrets, progress)

    def watch(
        self,
        *paths: StrPath,
        interval: float = 2,
        stop: Event | None = None,
        round_id: str | None = None,
        arm: str | None = None,
        lane_id: str | None = None,
        task_id: str | None = None,
        revise: bool = False,
        keep_secrets: bool = False,
        design: Literal["lanes", "independent"] | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> Iterator[IngestSummary]:
        """Follow a running round until `stop` is set, and yield each ingest that has news."""
        from ingest.source import Given
        from ledger.api.watching import Watch

        given = Given(round_id, arm, lane_id, task_id, design, columns or {})
        watch = Watch(self._location, paths, given, revise, keep_secrets, interval)
        return watch.follow(stop or Event())
