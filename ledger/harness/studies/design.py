"""What the loop of a study needs to know of the kind of round that it repeats."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ledger.harness.execution.attempt import Attempt
from ledger.harness.execution.runner import AttemptRunner
from ledger.harness.studies.arms import Arms


@dataclass(frozen=True)
class Stage:
    """One round, whether or not it has run."""

    attempts: Sequence[Attempt]
    folders: Sequence[Path]
    """What to ingest."""
    run: Callable[[], None]

    @property
    def is_finished(self) -> bool:
        return all(attempt.is_finished for attempt in self.attempts)


class Design(ABC):
    folder: Path
    arms: Arms
    rule: str
    scope: str
    max_rounds: int
    usual_timeout: float

    @abstractmethod
    def fixed(self) -> dict[str, object]:
        """What may not change when the study resumes, by the name that an error gives it."""

    @abstractmethod
    def try_out(self, runner: AttemptRunner) -> None:
        """Before any money is spent, the checks must be able to give a verdict."""

    @abstractmethod
    def stage(self, round_id: str, number: int, stamp: str, runner: AttemptRunner) -> Stage:
        """Set the round up, unless it is. `stamp` is this study's alone."""
