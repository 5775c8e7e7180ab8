"""What every verb does: load the corpus, run attempts side by side, and record them."""

from __future__ import annotations

import hashlib
import json
import os
import platform
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

from filelock import FileLock, Timeout

from ingest.source import Given
from ledger.errors import UsageError
from ledger.files import write_json
from ledger.harness.execution.process import Runner
from ledger.harness.execution.sandbox import NOT_ISOLATED
from ledger.harness.tasks.attempts import AttemptRunner, workshop
from ledger.harness.tasks.corpus import Task, digest_of_json, load
from ledger.harness.tasks.options import Options, Solution
from ledger.harness.tasks.trials import Result, Trial, new_id
from ledger.progress import silent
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

    def metadata(self, solution: Solution) -> dict[str, Any]:
        options, manifest = self.options, self.corpus.manifest
        command = options.agent_cmd if solution == "agent" else None
        known = {
            **options.labels,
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
    def resumable_ids(self, count: int, *purpose: Any) -> Iterator[list[str]]:
        """New ids, or those of the same command if it never finished."""
        asked = [self.metadata(self.options.solution), [task.id for task in self.tasks]]
        key = digest_of_json([*asked, self.runner.is_isolated, count, purpose])
        note = self.options.results / ".unfinished" / key[:16]
        try:
            lock = FileLock(note.with_suffix(".lock"), timeout=0).acquire()
        except Timeout as error:
            raise UsageError(
                "The same command is running already, on this --results-dir."
            ) from error
        with lock:
            if not note.exists():
                write_json(note, [new_id() for _ in range(count)])
            yield json.loads(note.read_bytes())
            note.unlink()

    def run(
        self,
        trials: Sequence[Trial],
        on_trial: Callable[[], None] = silent,
        takes_diffs: bool = True,
    ) -> None:
        secrets = [*self.corpus.secrets(), self.options.results, *self.ledger.on_disk]
        attempts = AttemptRunner(self.runner, self.options, [*secrets, workshop()], takes_diffs)
        total = sum(len(trial.tasks) for trial in trials)
        saving = Lock()

        def attempt(job: tuple[Trial, Task]) -> None:
            trial, task = job
            with saving:
                if not trial.folder.exists():
                    trial.save()
            result = attempts.run(task, trial.metadata["solution"], trial.folder / task.id)
            with saving:
                trial.done[task.id] = result
                trial.save()
                if not trial.waiting:
                    on_trial()

        def finished() -> int:
            return sum(len(trial.done) for trial in trials)

        if self.options.isolate and not self.runner.is_isolated:
            self.options.tell(NOT_ISOLATED)
        if finished():
            self.options.tell(
                f"Finished before, and not run again: {finished()} of {total} attempts."
            )
        create_nix_store()
        jobs = [(trial, task) for trial in trials for task in trial.waiting]
        try:
            self.runner.each(
                attempt,
                jobs,
                self.options.at_once,
                lambda _: self.options.progress(finished(), total),
            )
        finally:
            for trial in trials:
                if trial.done:
                    trial.save()

    def record(self, rows: list[dict[str, Any]], folders: Sequence[Path]) -> Attempts:
        if not self.records:
            return Attempts(rows, folders, None)
        from ledger.operations.ingest.paths import ingest  # It loads slowly; see `run_and_warm_up`.

        return Attempts(rows, folders, ingest(self.ledger, folders, Given()))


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
