"""A trial is one pass over the tasks. Its folder holds each attempt, and a summary."""

from __future__ import annotations

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import Any

from ledger.files import write_json
from ledger.harness.tasks.corpus import Task

Result = dict[str, Any]
"""What an attempt's `result.json` holds."""


@dataclass
class Trial:
    folder: Path
    tasks: Sequence[Task]
    metadata: Mapping[str, Any]
    label: str = "trial 1"
    """Tells it from the others that run beside it."""
    takes_diffs: bool = True
    """A validation's would only copy the references into the ledger."""
    done: dict[str, Result] = field(init=False)
    _saving: RLock = field(default_factory=RLock)

    def __post_init__(self) -> None:
        paths = self.folder.glob("*/result.json")
        self.done = {path.parent.name: json.loads(path.read_bytes()) for path in paths}

    @property
    def results(self) -> list[Result]:
        return [result for task in self.tasks if (result := self.done.get(task.id))]

    @property
    def waiting(self) -> list[Task]:
        return [task for task in self.tasks if task.id not in self.done]

    def summary(self) -> dict[str, Any]:
        results = self.results
        return {
            "run_id": self.folder.name,
            "created_at": max((result["created_at"] for result in results), default=now()),
            "passed": sum(result["passed"] for result in results),
            "failed": sum(not result["passed"] for result in results),
            "score": sum(result["score"] for result in results),
            "max_score": sum(result["max_score"] for result in results),
            "metadata": self.metadata,
            "tasks": results,
        }

    def begin(self) -> None:
        if not self.folder.exists():
            self.save()

    def add(self, result: Result) -> None:
        self.done[result["task_id"]] = result
        self.save()

    def save(self) -> None:
        with self._saving:
            write_json(self.folder / "summary.json", self.summary(), sort_keys=True)


def new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}"


def now() -> str:
    return datetime.now(UTC).isoformat()
