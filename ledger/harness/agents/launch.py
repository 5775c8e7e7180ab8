"""How to start an agent."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from ledger.harness.agents.settings import Agent


@dataclass(frozen=True)
class Launch:
    command: list[str]
    """It reads the prompt from standard input."""
    environment: dict[str, str]
    own_logs: Path | None = None
    """A folder that it fills with `*.jsonl`, at any depth, for itself and its sub-agents."""


def launch(agent: Agent, home: Path, budget_usd: float | None) -> Launch:
    """`home` is an empty folder that only this run sees, and that is deleted after it."""
    return Launch(["/bin/sh", "-c", agent.command or ""], dict(os.environ))


def command_line(agent: Agent) -> str:
    """For the record. It is the same for every run of the same settings, and holds no secret."""
    return agent.command or ""


def states_cost(agent: Agent) -> bool | None:
    """Whether its log gives dollars without a list of prices. None if only a run can tell."""
    return None
