"""Which tasks to run, and how. The fields are the commands' flags."""

from __future__ import annotations

import os
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ledger.harness.execution.limits import BACK_OFF_SECONDS, RETRIES, Limits
from ledger.progress import Progress, Tell, silent

Solution = Literal["agent", "reference", "starter"]
RealBuilds = Literal["include", "exclude", "only"]


@dataclass(frozen=True, kw_only=True)
class Options:
    tasks_dir: str | Path = "tasks"
    results_dir: str | Path = "results"
    system: str | None = None
    tasks: Sequence[str] = ()
    """Globs, on the id or the folder's name."""
    categories: Sequence[str] = ()
    difficulties: Sequence[str] = ()
    real_builds: RealBuilds = "include"
    solution: Solution = "agent"
    agent_cmd: str | None = None
    agent: str | None = None
    """`claude-code` or `codex`, in place of a command. Its model is the label `model`."""
    mcp_servers: Mapping[str, str] = field(default_factory=dict)
    skills: Sequence[str | Path] = ()
    agent_timeout_seconds: float = 300
    retries: int = RETRIES
    back_off: float = BACK_OFF_SECONDS
    retry_failed: bool = False
    lane_budget: float | None = None
    trials: int = 1
    arm: str | None = None
    round_id: str | None = None
    labels: Mapping[str, str | None] = field(default_factory=dict)
    """Recorded as they are: `model`, `effort`, `series` and so on."""
    jobs: int | None = None
    isolate: bool = True
    keep_workdir: bool = False
    tell: Tell = print
    progress: Progress = silent

    @property
    def results(self) -> Path:
        return Path(self.results_dir).expanduser().resolve()

    @property
    def limits(self) -> Limits:
        again = self.retries, self.back_off, self.retry_failed
        return Limits(self.agent_timeout_seconds, *again, self.lane_budget)

    @property
    def nix_system(self) -> str:
        machine = platform.machine().lower()
        machine = {"arm64": "aarch64", "amd64": "x86_64"}.get(machine, machine)
        return self.system or f"{machine}-{platform.system().lower()}"

    @property
    def at_once(self) -> int:
        allowed = getattr(os, "sched_getaffinity", None)
        return self.jobs or (len(allowed(0)) if allowed else os.cpu_count() or 1)
