"""What all built-in agents have in common."""

from __future__ import annotations

import os
import shutil
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

from ledger.harness.agents.environment import inherited
from ledger.harness.agents.settings import Agent

START_SECONDS = 60
"""For an MCP server to answer, in the check before a round and in a lane alike."""


class Program(ABC):
    name: ClassVar[str]
    package: ClassVar[str]
    """Its name on npm."""
    states_cost: ClassVar[bool]
    keys: ClassVar[tuple[str, ...]]
    """Any one of these variables stands in for a login."""
    provider_variables: ClassVar[tuple[str, ...]]
    folder_variable: ClassVar[str]
    """It names the folder of settings, which is otherwise `~/.NAME`."""
    login_name: ClassVar[str]
    login_command: ClassVar[str]
    logs_name: ClassVar[str]

    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    @abstractmethod
    def command(self, folder: Path, budget_usd: float | None) -> list[str]: ...

    @abstractmethod
    def configure(self, folder: Path) -> dict[str, str]:
        """Write its settings into its private `folder`, and give the variables that they need."""

    def environment(self) -> dict[str, str]:
        return inherited([*self.keys, *self.provider_variables, *self.agent.pass_env])

    def server_environment(self) -> dict[str, str]:
        """What it hands on to an MCP server."""
        return self.environment()

    def key_name(self) -> str | None:
        return next((name for name in self.keys if os.environ.get(name)), None)

    def login(self) -> Path:
        folder = os.environ.get(self.folder_variable) or Path.home() / f".{self.name}"
        return Path(folder, self.login_name)

    def set_up(self, folder: Path) -> dict[str, str]:
        """Fill its private `folder`, and give its whole environment."""
        folder.mkdir(mode=0o700)
        (folder / self.logs_name).mkdir()
        if not self.key_name() and self.login().is_file():
            shutil.copy(self.login(), folder)
        for skill in self.agent.skills:
            shutil.copytree(skill, folder / "skills" / skill.name, ignore_dangling_symlinks=True)
        return self.environment() | self.configure(folder) | {self.folder_variable: str(folder)}
