"""Test a battery itself: each check rejects the untouched checkout, and each key's files exist."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ledger.errors import LedgerError
from ledger.harness.execution.process import Runner
from ledger.harness.rounds import fixtures, workspaces
from ledger.harness.rounds.battery import Battery, Task, load
from ledger.harness.rounds.checks import UNTOUCHED_LOGS, Checks
from ledger.harness.rounds.init import initialise
from ledger.harness.tasks.options import Options
from ledger.reports.attempts import Attempts


def validate_battery(name: str | PathLike[str], fixtures_dir: Path, options: Options) -> Attempts:
    battery, runner = load(name), Runner(options.isolate)
    logs = options.results / f"{battery.name}-validation"
    return Attempts(examine(battery, fixtures_dir, logs, runner), [logs], None)


def examine(
    battery: Battery, fixtures_dir: Path, logs: Path, runner: Runner, hidden: Sequence[Path] = ()
) -> list[dict[str, Any]]:
    """A row for each task. Fixtures that are missing are fetched."""
    if faults := faults_in(fixtures.fetch(battery.path, fixtures_dir)["results"]):
        raise LedgerError(faults)
    with TemporaryDirectory() as scratch:
        root, trees = Path(scratch, "round").resolve(), Path(scratch, "trees").resolve()
        initialise(battery, root, "validation", fixtures_dir, trees)
        for repo_id in {task.repo_id for task in battery.tasks}:
            workspaces.untouched(root, repo_id, trees / repo_id)
        checks = Checks(root, runner, lambda: hidden)
        rows = [row_of(task, checks, trees / task.repo_id, logs) for task in battery.tasks]
        if checks.by_task:
            shutil.copytree(root / UNTOUCHED_LOGS, logs, dirs_exist_ok=True)
    return rows


def row_of(task: Task, checks: Checks, tree: Path, logs: Path) -> dict[str, Any]:
    checked = checks.on_untouched(task.task_id) if task.check else None
    reason = checked and checked.invalid_reason
    # A task that changes code may be meant to add the files that its key names.
    expected = () if task.requires_code_change else task.answer_key.expected_files
    missing = [path for path in expected if not (tree / path).exists()]
    faults = [
        *([f"invalid: {reason}"] if reason else []),
        *(["passes unsolved"] if checked and checked.accepted else []),
        *([f"expects {', '.join(missing)}, which the checkout lacks"] if missing else []),
    ]
    return {
        "task_id": task.task_id,
        "verdict": "; ".join(faults) or ("rejected" if checked else "has no check"),
        "ok": not faults,
        "invalid_reason": reason,
        "log": checked and str(logs / f"{task.task_id}.log"),
    }


def faults_in(results: Iterable[dict[str, Any]]) -> str:
    return "\n".join(dict.fromkeys(result["error"] for result in results if "error" in result))
