"""Run one attempt: lay out the starter, let the agent work, evaluate, and take the diff."""

from __future__ import annotations

import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ledger.errors import LedgerError
from ledger.files import write_json, write_whole
from ledger.harness.execution.checks import Checked, run_check
from ledger.harness.execution.diffs import Baseline
from ledger.harness.execution.process import Finished, Runner
from ledger.harness.execution.sandbox import Sandbox
from ledger.harness.tasks import score_file
from ledger.harness.tasks.corpus import Task, escaping_link
from ledger.harness.tasks.grading import grade
from ledger.harness.tasks.options import Options, Solution
from ledger.harness.tasks.trials import Result, now

PROMPT = "NIXBENCH_PROMPT.md"
WITHHELD = (
    "NIXBENCH_TASK_DIR",
    "NIXBENCH_SCORE_FILE",
    "NIXBENCH_EVALUATOR_EXIT",
    "NIXBENCH_AGENT_STATUS_FILE",
    "ROUNDLEDGER_PATH",
)


@dataclass(frozen=True)
class AttemptRunner:
    runner: Runner
    options: Options
    hidden: Sequence[Path]
    takes_diffs: bool
    """A validation's would only copy the references into the ledger."""

    def run(self, task: Task, solution: Solution, out: Path) -> Result:
        keep_interrupted_logs(out)
        with self._own_folder(task) as own:
            work = own / "work"
            lay_over(task.root / "starter", work)
            (work / PROMPT).unlink(missing_ok=True)
            shutil.copyfile(task.root / "prompt.md", work / PROMPT)
            baseline = Baseline(work, own / "git") if self.takes_diffs else None
            if solution == "reference":
                lay_over(task.root / "reference", work)
            agent = self._run_agent(task, work, out) if solution == "agent" else None
            escaped = bool(agent and agent.is_isolated and escaping_link(work))
            score = Path(tempfile.mkdtemp(prefix="check-", dir=own), "score.json")
            checked = self._evaluate(task, work, score, out)
            verdict = grade(task.metadata, agent, checked, score, out / "check.log", escaped)
            keep_score_file(score, out)
            changes = baseline.changes() if baseline else None
        if changes:
            write_whole(out / "diff.patch", changes.patch)
        evaluator = shlex.join(["/bin/sh", str(task.check.script), str(work)])
        result = {
            "task_id": task.id,
            **task.metadata.model_dump(include={"name", "category", "difficulty", "real_build"}),
            "task_digest": task.check.digest,
            "solution_mode": solution,
            **verdict,
            "agent": agent and account(agent, self.options.agent_cmd, out / "agent.log"),
            "check": account(checked.run, evaluator, out / "check.log"),
            "is_isolated": self.runner.is_isolated,
            "patch_lines": changes and changes.line_count,
            "files_changed": changes and changes.files,
            "created_at": now(),
            "workdir": str(work) if self.options.keep_workdir else None,
            "result_dir": str(out),
            "diff_path": changes and str(out / "diff.patch"),
        }
        write_json(out / "result.json", result, sort_keys=True)
        return result

    def _run_agent(self, task: Task, work: Path, out: Path) -> Finished:
        run = self.runner.run(
            ["/bin/sh", "-c", self.options.agent_cmd or ""],
            folder=work,
            environment=environment_of(task, work),
            log=out / "agent.log",
            timeout=self.options.agent_timeout_seconds,
            sees=Sandbox(self.hidden, writable=[work]),
        )
        note_timeout(run, out / "agent.log")
        work.mkdir(parents=True, exist_ok=True)
        return run

    def _evaluate(self, task: Task, work: Path, score: Path, out: Path) -> Checked:
        helper = Path(score_file.__file__).resolve()
        # Evaluators write their tests to temporary files, which other agents must not find.
        temporary = score.with_name("tmp")
        temporary.mkdir()
        environment = environment_of(task, work) | {
            "NIXBENCH_TASK_DIR": str(task.root),
            "NIXBENCH_SCORE_FILE": str(score),
            "NIXBENCH_EVALUATOR_EXIT": str(helper),
            "TMPDIR": str(temporary),
        }
        # It runs the agent's code, which could otherwise just import the reference.
        sees = Sandbox([*self.hidden, task.root / "reference"], [helper], [score.parent])
        checked = run_check(self.runner, task.check, work, out / "check.log", environment, sees)
        note_timeout(checked.run, out / "check.log")
        return checked

    @contextmanager
    def _own_folder(self, task: Task) -> Iterator[Path]:
        prefix, parent = f"{task.id}-", workshop()
        if self.options.keep_workdir:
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


def environment_of(task: Task, work: Path) -> dict[str, str]:
    return {key: value for key, value in os.environ.items() if key not in WITHHELD} | {
        "NIXBENCH_TASK_ID": task.id,
        "NIXBENCH_WORKDIR": str(work),
        "NIXBENCH_PROMPT": str(work / PROMPT),
    }


def keep_interrupted_logs(out: Path) -> None:
    aside = out / "interrupted" / str(len(list(out.glob("interrupted/*"))) + 1)
    for log in list(out.glob("*.log")):
        aside.mkdir(parents=True, exist_ok=True)
        log.rename(aside / log.name)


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
