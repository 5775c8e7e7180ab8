"""A trial is one pass over the tasks. Its folder holds each attempt, and a summary."""

from __future__ import annotations

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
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
    done: dict[str, Result] = field(init=False)

    def __post_init__(self) -> None:
        paths = self.folder.glob("*/result.json")
        self.done = {path.parent.name: json.loads(path.read_bytes()) for path in paths}

    @property
    def results(self) -> list[Result]:
        return [self.done[task.id] for task in self.tasks if task.id in self.done]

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

    def save(self) -> None:
        write_json(self.folder / "summary.json", self.summary(), sort_keys=True)


def new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}"


def now() -> str:
    return datetime.now(UTC).isoformat()
