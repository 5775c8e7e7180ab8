"""What came of running agents, references or starters on hidden-check tasks."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ledger.reports.answer import Answer
from ledger.reports.ingest_summary import IngestSummary


class Attempts(Answer):
    def __init__(
        self, rows: list[dict[str, Any]], folders: Sequence[Path], ingested: IngestSummary | None
    ) -> None:
        """A row's `ok` says whether the attempt went as the command hopes."""
        self.rows, self.folders, self.ingested = rows, folders, ingested

    @property
    def ok(self) -> bool:
        return (self.ingested is None or self.ingested.ok) and all(row["ok"] for row in self.rows)

    def document(self) -> dict[str, Any]:
        held = {"rounds": self.ingested.rounds, "head": self.ingested.head} if self.ingested else {}
        return {"ok": self.ok, **held, "folders": self.folders, "attempts": self.rows}
