"""What the runner needs from a folder's layout. A lane and a task's attempt each provide it."""

from __future__ import annotations

import json
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ledger.files import write_json, write_text
from ledger.harness.agents.meter import Spend
from ledger.harness.execution.sandbox import Sandbox
from ledger.harness.execution.verdict import Run

INTERRUPTED = "interrupted"
SET_ASIDE = "set-aside"
TRY_FILE = "try.json"
MOVED = "This log is of a try that was set aside.\n"


@dataclass(frozen=True)
class Desk:
    """Where one try works."""

    folder: Path
    prompt: Path
    variables: Mapping[str, str]
    sees: Sandbox
    scratch: Path
    """The harness's own. Agents cannot see it, and it goes with the desk."""


class Attempt(ABC):
    name: str
    arm: str
    transcript: Path
    """It exists once a try has begun."""
    own_logs: Path
    """The folder for the logs that the agent keeps of itself and its sub-agents."""
    record: Path
    """Written last, so it marks the attempt as finished."""
    kept_as: str
    """The name of an earlier try's transcript."""

    @abstractmethod
    def shelf(self, kind: str) -> Path:
        """The folder for its earlier tries of a kind: `INTERRUPTED` or `SET_ASIDE`."""

    @abstractmethod
    def desk(self) -> AbstractContextManager[Desk]:
        """Ready for a try, with nothing left of an earlier one."""

    @abstractmethod
    def conclude(self, desk: Desk, run: Run) -> None:
        """Check the work, and write the record."""

    @abstractmethod
    def clear(self, aside: Path) -> None:
        """Move there what else the last try left, other than its logs and record."""

    @abstractmethod
    def recorded(self) -> tuple[str | None, str | None]:
        """The error and the agent's command that the record holds."""

    @property
    def is_finished(self) -> bool:
        return self.record.exists()

    @property
    def error(self) -> str | None:
        return self.recorded()[0] if self.is_finished else None

    @property
    def is_lacking(self) -> bool:
        """`--retry-failed` runs it again."""
        return bool(self.error)

    @property
    def hold_up(self) -> str | None:
        """Why a study should not go on past it."""
        return self.error and f"{self.name} ({self.error}; see {self.transcript})"

    @property
    def why_unfinished(self) -> str:
        return INTERRUPTED

    def logs(self) -> list[Path]:
        return [self.transcript, *sorted(self.own_logs.glob("*.jsonl"))]

    def earlier_tries(self) -> list[dict[str, Any]]:
        """Each has the fields of the event `try_set_aside`."""
        shelves = map(self.shelf, (INTERRUPTED, SET_ASIDE))
        paths = (path for shelf in shelves for path in shelf.glob(f"*/{TRY_FILE}"))
        return sorted((json.loads(p.read_bytes()) for p in paths), key=lambda one: one["try_no"])

    def set_aside(self, reason: str, command: str | None, spend: Spend) -> None:
        """Keep the last try out of the next one's way. The transcript goes last, as it marks it."""
        shelf = self.shelf(INTERRUPTED if reason == INTERRUPTED else SET_ASIDE)
        aside = shelf / str(len(list(shelf.glob("*"))) + 1)
        aside.mkdir(parents=True)
        if self.is_finished:
            self.record.rename(aside / f"record{self.record.suffix}")
        self.clear(aside)
        for log in self.logs()[1:]:
            shutil.copy(log, aside)
            # A ledger may hold this file, and would go on counting one that only vanished.
            write_text(log, MOVED)
        about = {"try_no": len(self.earlier_tries()) + 1, "reason": reason}
        if self.transcript.exists():
            self.transcript.rename(aside / self.kept_as)
        write_json(aside / TRY_FILE, about | {"agent_command": command} | vars(spend))


def has_started_over(attempts: Iterable[Attempt]) -> bool:
    """Then a file may be as it once was, or shorter, and still not be an old copy."""
    return any(attempt.earlier_tries() for attempt in attempts)
