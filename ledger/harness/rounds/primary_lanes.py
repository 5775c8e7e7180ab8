"""A lane that does the tasks: its checkouts, their diffs, and the hidden checks."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ingest.events import CheckResult, LaneFinished
from ingest.formats.protocol.folders import OPERATOR_ONLY, ROUND_FILE
from ledger.errors import LedgerError
from ledger.files import write_whole
from ledger.harness.execution.attempt import INTERRUPTED, Desk
from ledger.harness.execution.diffs import Baseline
from ledger.harness.execution.verdict import Run
from ledger.harness.rounds import workspaces
from ledger.harness.rounds.checks import Checks
from ledger.harness.rounds.folder import Lane, RoundFolder
from ledger.harness.rounds.lanes import LaneAttempt


class PrimaryLane(LaneAttempt):
    def __init__(self, round_folder: RoundFolder, lane: Lane, checks: Checks) -> None:
        super().__init__(round_folder, lane, checks.hidden)
        self.checks, self.workspace = checks, round_folder.workspace_root / lane.lane_id
        self.diffs = lane.file("lane-diffs", "")
        self.check_logs = lane.file(f"{OPERATOR_ONLY}/check-logs", "")
        self._baselines: dict[str, Baseline] = {}

    @property
    def why_unfinished(self) -> str:
        """An operator asks for a rerun by deleting the record."""
        return "rerun" if self.diffs.exists() else INTERRUPTED

    @property
    def hold_up(self) -> str | None:
        if broken := self.broken_checks():
            return f"{self.name} (a broken check; see {self.check_logs / broken[0]}.log)"
        return super().hold_up

    def require_fresh_checkouts(self) -> None:
        """A lane that has begun gets new ones anyway."""
        if self.transcript.exists():
            return
        if missing := [path for path in self.lane.checkouts.values() if not path.is_dir()]:
            raise LedgerError(f"{missing[0]} is gone; run `roundledger prepare-lane-fixtures`.")
        if self.lane.is_used:
            raise LedgerError(
                f"{self.workspace} holds the work of an earlier round with this id. Choose another "
                "--round-id, or discard that work with `roundledger prepare-lane-fixtures --force`."
            )

    @contextmanager
    def desk(self) -> Iterator[Desk]:
        with self.plain_desk(self.workspace, ROUND_FILE) as desk:
            self._baselines = {
                repo: Baseline(path, desk.scratch / "git" / repo)
                for repo, path in self.lane.checkouts.items()
            }
            try:
                yield desk
            finally:
                if self.transcript.exists():
                    self.lane.mark_used()

    def conclude(self, desk: Desk, run: Run) -> None:
        self.take_result(desk)
        for checkout in self.lane.checkouts.values():
            make_folder(checkout.parent)
            make_folder(checkout)
        changes = {repo: baseline.changes() for repo, baseline in self._baselines.items()}
        results: dict[str, dict[str, Any]] = {}
        for task_id in self.checks.by_task:
            if changed := changes.get(str(self.checks.repo_of[task_id])):
                found = {} if run.outage else self._check(task_id, bool(changed.files))
                sizes = {"patch_lines": changed.line_count, "files_changed": changed.files}
                results[task_id] = found | sizes | {"timed_out": run.process.timed_out}
        has_reported = self.lane.result.read_bytes() != self.given_result
        error = run.error(has_reported or any(changed.files for changed in changes.values()))
        for repo, changed in changes.items():
            write_whole(self.diffs / f"{repo}.patch", changed.patch)
        checks = [self._event(task, one, error, run.was_stopped) for task, one in results.items()]
        self.write_record(run, error, checks)

    def broken_checks(self) -> list[str]:
        """The tasks whose checks measured nothing, through no fault of the run."""
        results = [] if self.error else self.events("check_result")
        return [result["task_id"] for result in results if result.get("invalid_reason")]

    def check_again(self) -> None:
        """The work is still in its checkouts, so the agent need not run again."""
        if not self.lane.is_used:
            raise LedgerError(f"{self.workspace} no longer holds the lane's work to check again.")
        ending, broken = LaneFinished(**self.ending()), self.broken_checks()
        was_stopped = bool(ending.timed_out or ending.is_over_budget)
        results = []
        for old in (CheckResult(**event) for event in self.events("check_result")):
            if old.task_id in broken:
                kept = old.model_dump(include={"patch_lines", "files_changed", "timed_out"})
                found = self._check(old.task_id, bool(old.files_changed))
                old = self._event(old.task_id, found | kept, None, was_stopped)
            results.append(old)
        self.write_events([ending, *results])

    def clear(self, aside: Path) -> None:
        super().clear(aside)
        for folder, name in ((self.diffs, "diffs"), (self.check_logs, "checks")):
            if folder.exists():
                folder.rename(aside / name)
        shutil.rmtree(self.workspace, ignore_errors=True)
        lanes_dir, plan = self.round.workspace_root.parent, self.round.root / ROUND_FILE
        if not workspaces.prepare(plan, lanes_dir, force=True, lanes=[self.name])["ok"]:
            raise LedgerError(f"Cannot check out {self.name} again; see prepare-lane-fixtures.")

    def _check(self, task_id: str, is_changed: bool) -> dict[str, Any]:
        checkout = self.lane.checkouts[str(self.checks.repo_of[task_id])]
        log = self.check_logs / f"{task_id}.log"
        return self.checks.verdict(task_id, checkout, is_changed, log)

    def _event(
        self, task_id: str, found: dict[str, Any], error: str | None, was_stopped: bool
    ) -> CheckResult:
        if error:
            found = found | {"passed": None, "invalid_reason": error}
        elif was_stopped and found.get("passed"):
            found = found | {"passed": False}
        return CheckResult(lane_id=self.name, task_id=task_id, **found)


def make_folder(path: Path) -> None:
    """A checkout that its agent deleted, or replaced by a file or a link, counts as emptied."""
    if path.is_symlink() or path.is_file():
        path.unlink()
    path.mkdir(parents=True, exist_ok=True)
