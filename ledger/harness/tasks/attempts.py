"""Write an attempt at a task into its trial's folder: starter, evaluation, diff and result."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ingest.formats.nixbench.sources import SESSIONS
from ledger.errors import LedgerError
from ledger.files import write_json, write_whole
from ledger.harness.execution.attempt import Attempt, Desk
from ledger.harness.execution.checks import Checked, run_check
from ledger.harness.execution.diffs import Baseline
from ledger.harness.execution.process import Finished, Runner
from ledger.harness.execution.runner import environment
from ledger.harness.execution.sandbox import Sandbox
from ledger.harness.execution.verdict import PROCESS_ERROR, PROVIDER_ERROR, Run
from ledger.harness.tasks import score_file
from ledger.harness.tasks.corpus import Task, escaping_link
from ledger.harness.tasks.grading import grade
from ledger.harness.tasks.trials import Trial, now

PROMPT = "NIXBENCH_PROMPT.md"


class TaskAttempt(Attempt):
    kept_as = "agent.log"

    def __init__(
        self, trial: Trial, task: Task, runner: Runner, hidden: Sequence[Path], keeps_work: bool
    ) -> None:
        self.trial, self.task, self.runner = trial, task, runner
        self.hidden, self.keeps_work = hidden, keeps_work
        self.out = trial.folder / task.id
        self.name, self.arm = f"{task.id} ({trial.label})", trial.metadata.get("arm", "agent")
        self.transcript, self.record = self.out / self.kept_as, self.out / "result.json"
        self.own_logs = self.out / SESSIONS
        self._baseline: Baseline | None = None

    def shelf(self, kind: str) -> Path:
        return self.out / kind

    def recorded(self) -> tuple[str | None, str | None]:
        result = json.loads(self.record.read_bytes())
        return result["invalid_reason"], (result["agent"] or {}).get("command")

    @property
    def hold_up(self) -> str | None:
        """What an evaluator could not measure is left out, as NixBench does."""
        return super().hold_up if self.error in (PROVIDER_ERROR, PROCESS_ERROR) else None

    def clear(self, aside: Path) -> None:
        self.trial.done.pop(self.task.id, None)
        for name in ("check.log", "score.json", "diff.patch"):
            if (self.out / name).exists():
                (self.out / name).rename(aside / name)

    @contextmanager
    def desk(self) -> Iterator[Desk]:
        self.trial.begin()
        with self._own_folder() as own:
            work = own / "work"
            lay_over(self.task.root / "starter", work)
            (work / PROMPT).unlink(missing_ok=True)
            shutil.copyfile(self.task.root / "prompt.md", work / PROMPT)
            if self.trial.takes_diffs:
                self._baseline = Baseline(work, own / "git")
            variables = {
                "NIXBENCH_TASK_ID": self.task.id,
                "NIXBENCH_WORKDIR": str(work),
                "NIXBENCH_PROMPT": str(work / PROMPT),
            }
            yield Desk(work, work / PROMPT, variables, Sandbox(self.hidden, writable=[work]), own)

    def solve_without_agent(self) -> None:
        with self.desk() as desk:
            if self.trial.metadata["solution"] == "reference":
                lay_over(self.task.root / "reference", desk.folder)
            self.conclude(desk, None)

    def conclude(self, desk: Desk, run: Run | None) -> None:
        task, work, out = self.task, desk.folder, self.out
        if run:
            note_timeout(run.process, self.transcript)
        work.mkdir(parents=True, exist_ok=True)
        escaped = bool(run and run.process.is_isolated and escaping_link(work))
        score = Path(tempfile.mkdtemp(prefix="check-", dir=desk.scratch), "score.json")
        checked = self._evaluate(desk, score)
        verdict = grade(task.metadata, run, checked, score, out / "check.log", escaped)
        keep_score_file(score, out)
        if changes := self._baseline and self._baseline.changes():
            write_whole(out / "diff.patch", changes.patch)
        evaluator = shlex.join(["/bin/sh", str(task.check.script), str(work)])
        result = {
            "task_id": task.id,
            **task.metadata.model_dump(include={"name", "category", "difficulty", "real_build"}),
            "task_digest": task.check.digest,
            "solution_mode": self.trial.metadata["solution"],
            **verdict,
            "agent": run and account(run.process, run.command, self.transcript) | about(run),
            "earlier_tries": self.earlier_tries(),
            "check": account(checked.run, evaluator, out / "check.log"),
            "is_isolated": self.runner.is_isolated,
            "patch_lines": changes and changes.line_count,
            "files_changed": changes and changes.files,
            "created_at": now(),
            "workdir": str(work) if self.keeps_work else None,
            "result_dir": str(out),
            "diff_path": changes and str(out / "diff.patch"),
        }
        write_json(self.record, result, sort_keys=True)
        self.trial.add(result)

    def _evaluate(self, desk: Desk, score: Path) -> Checked:
        task, log, helper = self.task, self.out / "check.log", Path(score_file.__file__).resolve()
        # Evaluators write their tests to temporary files, which other agents must not find.
        temporary = score.with_name("tmp")
        temporary.mkdir()
        variables = environment(os.environ, desk.variables) | {
            "NIXBENCH_TASK_DIR": str(task.root),
            "NIXBENCH_SCORE_FILE": str(score),
            "NIXBENCH_EVALUATOR_EXIT": str(helper),
            "TMPDIR": str(temporary),
        }
        # It runs the agent's code, which could otherwise just import the reference.
        sees = Sandbox([*self.hidden, task.root / "reference"], [helper], [score.parent])
        checked = run_check(self.runner, task.check, desk.folder, log, variables, sees)
        note_timeout(checked.run, log)
        return checked

    @contextmanager
    def _own_folder(self) -> Iterator[Path]:
        prefix, parent = f"{self.task.id}-", workshop()
        if self.keeps_work:
            yield Path(tempfile.mkdtemp("", prefix, parent))
        else:
            with tempfile.TemporaryDirectory("", prefix, parent, ignore_cleanup_errors=True) as own:
                yield Path(own)


def workshop() -> Path:
    """All of a user's attempts work here, so that one mask hides those of other commands too."""
    folder = Path(tempfile.gettempdir()).resolve() / f"roundledger-attempts-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.is_symlink() or folder.stat().st_uid != os.getuid():
        raise LedgerError(f"{folder} belongs to someone else. Set TMPDIR to another folder.")
    return folder


def lay_over(source: Path, target: Path) -> None:
    """The copies are writable, even if the tasks are installed read-only."""
    target.mkdir(exist_ok=True)
    for path in source.iterdir():
        copy = target / path.name
        if copy.is_symlink() or copy.is_file():
            copy.unlink()
        if path.is_dir() and not path.is_symlink():
            lay_over(path, copy)
            continue
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copy(path, copy, follow_symlinks=False)
        if not copy.is_symlink():
            copy.chmod(copy.stat().st_mode | 0o200)


def keep_score_file(score: Path, out: Path) -> None:
    try:
        content = score_file.content(score)
    except (OSError, ValueError):
        return  # The verdict says why.
    write_whole(out / "score.json", content)


def note_timeout(run: Finished, log: Path) -> None:
    if run.timed_out:
        with log.open("a") as lines:
            lines.write(f"\nTimed out after {run.seconds:g} seconds.\n")


def account(run: Finished, command: str | None, log: Path) -> dict[str, Any]:
    return {
        "command": command,
        "returncode": run.exit_code,
        "duration_seconds": run.seconds,
        "timed_out": run.timed_out,
        "log_path": str(log),
    }


def about(run: Run) -> dict[str, Any]:
    return {
        "model": run.model,
        "version": run.version,
        "is_over_budget": run.is_over_budget,
        "provider_error": run.outage and run.outage.words,
    }
