"""What every verb does: load the corpus, run attempts side by side, and record them."""

from __future__ import annotations

import hashlib
import json
import os
import platform
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from ingest.source import Given
from ledger.errors import UsageError
from ledger.files import write_json
from ledger.harness.agents.launch import command_line
from ledger.harness.agents.settings import Agent
from ledger.harness.execution.lock import alone
from ledger.harness.execution.neighbours import UNFINISHED, neighbours
from ledger.harness.execution.process import Runner
from ledger.harness.tasks.attempts import TaskAttempt, workshop
from ledger.harness.tasks.corpus import digest_of_json, load
from ledger.harness.tasks.options import Options, Solution
from ledger.harness.tasks.trials import Result, Trial, new_id
from ledger.reports.attempts import Attempts
from ledger.store.location import Location

INCIDENTAL_VARIABLES = ("_", "PWD", "OLDPWD", "SHLVL", "ROUNDLEDGER_PATH")


class Bench:
    def __init__(self, ledger: Location, options: Options, records: bool = True) -> None:
        self.ledger, self.options, self.records = ledger, options, records
        self.corpus = load(options.tasks_dir)
        self.tasks = self.corpus.choose(options)
        if options.results.is_relative_to(self.corpus.folder):
            raise UsageError(f"--results-dir should lie outside {self.corpus.folder}.")
        if "" in (options.arm, options.round_id):
            raise UsageError("--arm and --round cannot be empty.")
        self.runner = Runner(options.isolate)

    @property
    def environment_digest(self) -> str:
        """Of what can make the same evaluator give another verdict."""
        variables = {k: v for k, v in os.environ.items() if k not in INCIDENTAL_VARIABLES}
        return digest_of_json([platform.node(), self.runner.is_isolated, variables])

    def metadata(self, solution: Solution, agent: Agent | None = None) -> dict[str, Any]:
        options, manifest = self.options, self.corpus.manifest
        command = agent and command_line(agent)
        known = {
            **options.labels,
            **({"kind": agent.agent.removesuffix("-code")} if agent and agent.agent else {}),
            **({"model": agent.model} if agent and agent.model else {}),
            "solution": solution,
            "arm": options.arm,
            "round_id": options.round_id,
            "system": options.nix_system,
            "host": platform.node(),
            "platform": f"{platform.system()}-{platform.release()}-{platform.machine()}",
            "agent_timeout_seconds": command and options.agent_timeout_seconds,
            "agent_command_sha256": command and hashlib.sha256(os.fsencode(command)).hexdigest(),
            "corpus_id": manifest.id,
            "corpus_version": manifest.version,
            "corpus_visibility": manifest.visibility,
            "corpus_digest": self.corpus.digest,
        }
        return {key: value for key, value in known.items() if value is not None}

    @contextmanager
    def resumable_ids(
        self, metadata: Mapping[str, Any], how_many: int, *purpose: Any
    ) -> Iterator[list[str]]:
        """New ids, or those of the same command if it never finished."""
        asked = [metadata, [task.id for task in self.tasks]]
        key = digest_of_json([*asked, self.runner.is_isolated, how_many, purpose])
        note = self.options.results / UNFINISHED / key[:16]
        with alone(note.with_suffix(".lock"), "The same command"):
            if not note.exists():
                write_json(note, [new_id() for _ in range(how_many)])
            yield json.loads(note.read_bytes())
            note.unlink()

    def attempts(self, trials: Sequence[Trial]) -> list[TaskAttempt]:
        create_nix_store()
        hidden = [*self.corpus.secrets(), self.options.results, *self.ledger.on_disk, workshop()]
        hidden += neighbours(self.options.results.parent)
        return [
            TaskAttempt(trial, task, self.runner, hidden, self.options.keep_workdir)
            for trial in trials
            for task in trial.tasks
        ]

    def run_without_agent(self, trials: Sequence[Trial]) -> None:
        attempts = self.attempts(trials)
        if self.runner.shortfall:
            self.options.tell(self.runner.shortfall)
        waiting = [attempt for attempt in attempts if not attempt.is_finished]
        with self.counting(trials, len(waiting)) as on_done:
            self.runner.each(
                TaskAttempt.solve_without_agent, waiting, self.options.at_once, on_done
            )

    @contextmanager
    def counting(self, trials: Sequence[Trial], waiting: int) -> Iterator[Callable[..., None]]:
        """Gives what to call after each attempt."""
        total = sum(len(trial.tasks) for trial in trials)
        if before := total - waiting:
            self.options.tell(f"Finished before, and not run again: {before} of {total} attempts.")
        ordinal = count(before + 1)
        try:
            yield lambda *_: self.options.progress(next(ordinal), total)
        finally:
            for trial in trials:
                if trial.done:
                    trial.save()

    def record(
        self, rows: list[dict[str, Any]], folders: Sequence[Path], revise: bool = False
    ) -> Attempts:
        if not self.records:
            return Attempts(rows, folders, None)
        from ledger.operations.ingest.paths import ingest  # It loads slowly; see `run_and_warm_up`.

        return Attempts(rows, folders, ingest(self.ledger, folders, Given(), revise))


def create_nix_store() -> None:
    """Two evaluators that both find a new store race to create it, and the loser exits with 1."""
    if "NIX_CONFIG" in os.environ:
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(["nix-store", "--init"], capture_output=True, timeout=10)


def row_of(result: Result) -> dict[str, Any]:
    shown = ("task_id", "category", "difficulty", "real_build", "passed", "score", "max_score")
    why = ("task_outcome", "invalid_reason", "failure_classes", "result_dir", "workdir")
    return {key: result[key] for key in (*shown, *why)} | {
        "verdict": result["task_outcome"] or f"invalid: {result['invalid_reason']}",
        "ok": result["passed"],
    }
