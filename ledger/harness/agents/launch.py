"""How to start an agent."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from ledger.files import digest_of
from ledger.harness.agents.claude_code import ClaudeCode
from ledger.harness.agents.codex import Codex
from ledger.harness.agents.program import Program
from ledger.harness.agents.settings import Agent, BuiltIn, McpServer

PROGRAMS: dict[BuiltIn, type[Program]] = {"claude-code": ClaudeCode, "codex": Codex}


@dataclass(frozen=True)
class Launch:
    command: list[str]
    """It reads the prompt from standard input."""
    environment: dict[str, str]
    own_logs: Path | None = None
    """A folder that it fills with `*.jsonl`, at any depth, for itself and its sub-agents."""


def program_of(agent: Agent) -> Program | None:
    return PROGRAMS[agent.agent](agent) if agent.agent else None


def launch(agent: Agent, home: Path, budget_usd: float | None) -> Launch:
    """`home` is an empty folder that only this run sees, and that is deleted after it."""
    if not (program := program_of(agent)):
        return Launch(["/bin/sh", "-c", agent.command or ""], dict(os.environ))
    folder = home.resolve() / program.name
    environment = program.set_up(folder)
    return Launch(program.command(folder, budget_usd), environment, folder / program.logs_name)


def command_line(agent: Agent) -> str:
    """For the record. It is the same for every run of the same settings, and holds no secret."""
    if not (program := program_of(agent)):
        return agent.command or ""
    servers = sorted(agent.mcp_servers.items())
    given = [f"MCP server {name} ({fingerprint(server)})" for name, server in servers]
    given += sorted(f"skill {skill.name} ({digest_of(skill)[:8]})" for skill in agent.skills)
    line = shlex.join(program.command(Path(), None))
    return f"{line} # with {', '.join(given)}" if given else line


def fingerprint(server: McpServer) -> str:
    """Arguments and URLs may hold a secret. Values in `env` often are one, which may be renewed."""
    parts = [server.command, server.args, server.url, sorted(server.env)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:8]


def states_cost(agent: Agent) -> bool | None:
    """Whether its log gives dollars without a list of prices. None if only a run can tell."""
    return PROGRAMS[agent.agent].states_cost if agent.agent else None
