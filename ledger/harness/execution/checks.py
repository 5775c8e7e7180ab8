"""Run a hidden check, and tell its verdict from its own failure."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ledger.files import digest_of
from ledger.harness.execution.process import Finished, Runner
from ledger.harness.execution.sandbox import Sandbox


@dataclass(frozen=True)
class Check:
    """A script that exits 0 to accept a folder, 1 to reject it, and more if it could not tell."""

    script: Path
    home: Path
    """The folder of everything that it uses."""
    timeout: float
    digest: str
    """Of `home`, taken before any agent ran."""

    @classmethod
    def at(cls, script: Path, home: Path, timeout: float) -> Check:
        return cls(script.resolve(), home.resolve(), timeout, digest_of(home))


@dataclass(frozen=True)
class Checked:
    run: Finished
    invalid_reason: str | None
    """Why nothing was measured. That is never the agent's failure."""

    @property
    def accepted(self) -> bool:
        return self.invalid_reason is None and self.run.exit_code == 0


def run_check(
    runner: Runner,
    check: Check,
    folder: Path,
    log: Path,
    environment: Mapping[str, str],
    sees: Sandbox,
) -> Checked:
    """It runs the agent's code, so it is confined too, with its own files read-only."""
    was_intact = digest_of(check.home) == check.digest
    run = runner.run(
        ["/bin/sh", str(check.script), str(folder)],
        folder=folder,
        environment={**environment, "PYTHONDONTWRITEBYTECODE": "1"},
        log=log,
        timeout=check.timeout,
        sees=replace(
            sees, readable=[*sees.readable, check.home], writable=[*sees.writable, folder]
        ),
    )
    if not was_intact or digest_of(check.home) != check.digest:
        return Checked(run, "evaluator-changed")
    if run.timed_out:
        return Checked(run, "evaluator-timeout")
    return Checked(run, None if run.exit_code in (0, 1) else "evaluator-error")
