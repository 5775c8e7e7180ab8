"""What each attempt is doing and has spent, kept in a file that `status` reads."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread
from typing import Any

import psutil

from ledger.errors import NotFoundError
from ledger.files import read_json, write_json
from ledger.harness.agents.meter import known_sum
from ledger.progress import Tell, silent
from ledger.reports.status import Status

FILE_NAME = ".status.json"
DEEPEST = 3
TICK_SECONDS = 1.0


@dataclass
class Row:
    lane: str
    arm: str
    state: str = "waiting"
    tries: int = 0
    activity: str | None = None
    active_at: float | None = None
    tokens: int | None = None
    cost_usd: float | None = None
    """Of all its tries."""
    is_unpriced: bool = False
    """It spent tokens that `cost_usd` leaves out."""


class Board:
    def __init__(
        self, folder: Path | None, title: str, budget_usd: float | None = None, show: Tell = silent
    ) -> None:
        self.folder, self.title, self.budget_usd, self.show = folder, title, budget_usd, show
        self.stage: str | None = None
        self.ending: str | None = None
        self.rows: dict[str, Row] = {}
        """Of this stage, by lane."""
        self._stages: dict[str | None, dict[str, Row]] = {self.stage: self.rows}

    @property
    def spent_usd(self) -> float | None:
        return known_sum(row.cost_usd for row in self._all_rows())

    @property
    def is_underpriced(self) -> bool:
        return any(row.is_unpriced for row in self._all_rows())

    @property
    def is_spent(self) -> bool:
        return self.budget_usd is not None and (self.spent_usd or 0) >= self.budget_usd

    def begin(self, stage: str) -> None:
        """Or go back to it."""
        self.stage, self.rows = stage, self._stages.setdefault(stage, {})

    def document(self) -> dict[str, Any]:
        return {
            **{key: getattr(self, key) for key in ("title", "stage", "ending")},
            "spent_usd": self.spent_usd,
            "budget_usd": self.budget_usd,
            "lanes": [dict(vars(row)) for row in list(self.rows.values())],
        }

    @contextmanager
    def running(self) -> Iterator[None]:
        """Save and show it once a second."""
        is_over = Event()

        def tick() -> None:
            while not is_over.wait(TICK_SECONDS):
                self.show(Status(self._save()).text())

        self._save()
        (ticker := Thread(target=tick, daemon=True)).start()
        try:
            yield
        except BaseException as error:
            self.ending = "Interrupted." if isinstance(error, KeyboardInterrupt) else str(error)
            raise
        finally:
            is_over.set()
            ticker.join()
            self.ending = self.ending or "Finished."
            self._save()

    def _all_rows(self) -> list[Row]:
        """Copies, since the ticker reads while rows are added."""
        return [row for rows in list(self._stages.values()) for row in list(rows.values())]

    def _save(self) -> dict[str, Any]:
        document = self.document()
        if self.folder:
            process = {"process": [os.getpid(), psutil.Process().create_time()]}
            write_json(self.folder / FILE_NAME, document | process)
        return document


def status(folder: Path) -> Status:
    """Of the command that is running in or under the folder, else of the last that did."""
    found = [path for depth in range(DEEPEST + 1) for path in folder.glob("*/" * depth + FILE_NAME)]
    if not found:
        raise NotFoundError(
            f"No study or round has been run in {folder.absolute()}. Name its folder, as in "
            "`roundledger status studies/tiny`."
        )
    boards = [(read_board(path), path.stat().st_mtime, path.parent) for path in found]
    running = [each for each in boards if each[0]["ending"] is None]
    document, _, home = max(running or boards, key=lambda each: each[1])
    others = [str(each[2]) for each in running if each[2] != home]
    return Status({"folder": str(home), **document}, others)


def read_board(path: Path) -> dict[str, Any]:
    document = read_json(path)
    pid, born_at = document.pop("process")
    try:
        is_alive = abs(psutil.Process(pid).create_time() - born_at) < 2
    except psutil.Error:
        is_alive = False
    if not is_alive:
        document["ending"] = document["ending"] or "Its process is gone. The same command resumes."
    return document
