"""Find out that an agent can work, before any money is spent."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from ledger.errors import LedgerError
from ledger.harness.agents import mcp
from ledger.harness.agents.launch import program_of
from ledger.harness.agents.program import START_SECONDS, Program
from ledger.harness.agents.settings import Agent

SHOWN_LINES = 10


class NotReadyError(LedgerError):
    def __init__(self, who: str, cause: str, remedy: str, output: str = "") -> None:
        lines = [f"  {line[:300]}" for line in output.strip().splitlines()[-SHOWN_LINES:]]
        shown = ["Its last output was:", *lines] if lines else []
        first = f"{who[:1].upper()}{who[1:]} cannot start: {cause}."
        super().__init__("\n".join([first, *shown, remedy]))


def check(agent: Agent, who: str) -> str | None:
    """Its program's version, if that is known. `who`, such as `the arm a`, starts an error."""
    if not (program := program_of(agent)):
        return None
    check_settings(program, who)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        home = Path(temporary)
        version = version_of(program, home, who)
        for name in agent.mcp_servers:
            check_server(program, name, home / f"{name}.log", who)
    return version


def check_settings(program: Program, who: str) -> None:
    if not shutil.which(program.name):
        remedy = f"Install it, for example with `npm install --global {program.package}`."
        raise NotReadyError(who, f"{program.name} is not on PATH", remedy)
    if not program.key_name() and not program.login().is_file():
        cause = f"{program.name} has no key, and no login at {program.login()}"
        raise NotReadyError(who, cause, f"Set {program.keys[0]}, or run `{program.login_command}`.")
    for name in program.agent.pass_env:
        if "*" not in name and name not in os.environ:
            raise NotReadyError(who, f"{name} is not set", "Set it, or take it out of pass_env.")
    for skill in program.agent.skills:
        if not (skill / "SKILL.md").is_file():
            remedy = "Give the folder of one skill, with that file at its top."
            raise NotReadyError(who, f"the skill {skill} has no SKILL.md", remedy)


def version_of(program: Program, home: Path, who: str) -> str:
    try:
        environment = program.set_up(home / program.name)
    except OSError as error:
        cause = f"its login or skills cannot be copied: {error}"
        raise NotReadyError(who, cause, "Make them readable.") from error
    remedy = f"Install {program.package} again, and let its install script run."
    try:
        done = subprocess.run(
            [program.name, "--version"],
            cwd=home,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=START_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NotReadyError(who, f"{program.name} does not run: {error}", remedy) from error
    if done.returncode or not (version := re.search(r"\d+\.\d+\S*", done.stdout)):
        cause = f"`{program.name} --version` gave no version, and exit status {done.returncode}"
        raise NotReadyError(who, cause, remedy, done.stdout + done.stderr)
    return version[0]


def check_server(program: Program, name: str, log: Path, who: str) -> None:
    server = program.agent.mcp_servers[name]
    try:
        mcp.check(server, program.server_environment(), log, START_SECONDS)
    except mcp.ServerError as error:
        remedy = (
            "Start the server, or correct its url."
            if server.url
            else "Correct its command. It must work in any folder, and gets a variable of yours "
            "only through env or pass_env."
        )
        output = log.read_text(errors="replace") if log.exists() else ""
        raise NotReadyError(who, f"its MCP server {name} {error}", remedy, output) from error
