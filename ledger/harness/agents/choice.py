"""Make an agent from the command line's words, over what a file of settings says."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any, get_args

from ingest.source import UnusableError
from ingest.validation import strictly
from ledger.errors import UsageError
from ledger.harness.agents.settings import Agent, BuiltIn

BUILT_IN = get_args(BuiltIn)


def as_agent(arm: Agent) -> Agent:
    """Less what a subclass adds."""
    return Agent.model_construct(**{key: getattr(arm, key) for key in Agent.model_fields})


def named(word: str, planned: Agent | None = None) -> Agent:
    """A built-in agent keeps the planned model and tools. Any other word is a shell command."""
    planned = planned or Agent()
    if word in BUILT_IN:
        return planned.model_copy(update={"agent": word, "command": None})
    if not word.strip():
        raise UsageError("An agent's command cannot be empty.")
    return Agent.model_construct(command=word, model=planned.model)


def equipped(
    agent: Agent, mcp_servers: Mapping[str, str], skills: Sequence[str | PathLike[str]]
) -> Agent:
    """With the values of --mcp-server and --skill."""
    if not (mcp_servers or skills):
        return agent
    if not agent.agent:
        raise UsageError(f"--mcp-server and --skill need the agent {' or '.join(BUILT_IN)}.")
    settings = agent.model_dump(mode="json")
    try:
        settings["mcp_servers"] |= {name: server(line) for name, line in mcp_servers.items()}
        settings["skills"] += [fspath(skill) for skill in skills]
        return strictly(Agent, settings)
    except (UnusableError, ValueError) as error:
        raise UsageError(f"The agent that --mcp-server and --skill give {error}.") from error


def server(line: str) -> dict[str, Any]:
    if re.match(r"https?://", line):
        return {"url": line}
    command, *arguments = shlex.split(line) or [""]
    return {"command": command, "args": arguments}


def refuse_relative(agent: Agent, workspace: Path | None = None) -> None:
    """`./agent.sh` would fail in every lane."""
    program = re.match(r"\s*([\w.-]+/[\w./-]+)(\s|$)", agent.command or "")
    if program and not (workspace and (workspace / program[1]).exists()):
        raise UsageError(
            f"Agents start in their own folders, where there is no {program[1]}. "
            f"Give its full path, such as {Path(program[1]).absolute()}."
        )
