"""Run a round's hidden checks, and tell a broken check from one that an agent broke."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from ingest.files import first_look
from ingest.formats.protocol.folders import OPERATOR_ONLY, ROUND_FILE
from ingest.parsing import object_at
from ledger.harness.execution.checks import Check, Checked, run_check
from ledger.harness.execution.process import Runner
from ledger.harness.execution.sandbox import Sandbox
from ledger.harness.rounds import workspaces
from ledger.harness.rounds.documents import RUN_PLAN
from ledger.harness.rounds.emit import repos_by_task

UNTOUCHED_LOGS = f"{OPERATOR_ONLY}/untouched-logs"
AN_AGENT_CAN_CAUSE = ("evaluator-error", "evaluator-timeout")


class Checks:
    def __init__(self, root: Path, runner: Runner, hidden: Callable[[], Sequence[Path]]) -> None:
        self.root, self.runner, self.hidden = root, runner, hidden
        self.repo_of = repos_by_task(first_look(root / ROUND_FILE))
        self.by_task = {}
        for task_id, check in object_at(first_look(root / RUN_PLAN), "checks").items():
            script = root / check["script"]
            self.by_task[task_id] = Check.at(script, script.parent, check["timeout_seconds"])
        self._untouched: dict[str, Checked] = {}
        self._lock = Lock()

    def verdict(self, task_id: str, checkout: Path, is_changed: bool, log: Path) -> dict[str, Any]:
        """Fields of the event `check_result`."""
        checked = self._run(task_id, log, lambda copy: copy_tree(checkout, copy))
        may_be_the_agent = is_changed and checked.invalid_reason in AN_AGENT_CAN_CAUSE
        if may_be_the_agent and not self.on_untouched(task_id).invalid_reason:
            return {"passed": False, "failure_classes": ["broke-the-check"]}
        if checked.invalid_reason:
            return {"invalid_reason": checked.invalid_reason}
        return {"passed": checked.accepted}

    def on_untouched(self, task_id: str) -> Checked:
        def check_out(target: Path) -> None:
            workspaces.untouched(self.root, str(self.repo_of[task_id]), target)

        with self._lock:
            if task_id not in self._untouched:
                log = self.root / UNTOUCHED_LOGS / f"{task_id}.log"
                self._untouched[task_id] = self._run(task_id, log, check_out)
            return self._untouched[task_id]

    def _run(self, task_id: str, log: Path, fill: Callable[[Path], None]) -> Checked:
        with TemporaryDirectory("", ".check-", self.root, ignore_cleanup_errors=True) as scratch:
            fill(copy := Path(scratch, task_id))
            check = self.by_task[task_id]
            return run_check(self.runner, check, copy, log, os.environ, Sandbox(self.hidden()))


def copy_tree(source: Path, target: Path) -> None:
    shutil.copytree(source, target, symlinks=True, copy_function=copy_if_plain)


def copy_if_plain(source: str, target: str) -> None:
    """An agent may leave sockets, pipes and unreadable files, which cannot be copied."""
    if Path(source).is_file() and os.access(source, os.R_OK):
        shutil.copy2(source, target)
