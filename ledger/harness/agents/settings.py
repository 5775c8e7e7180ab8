"""What an operator says about an agent: a shell command, or a built-in one with its tools."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, model_validator

from ingest.fields import Name
from ledger.harness.fields import Folder, Id, Table

BuiltIn = Literal["claude-code", "codex"]


class McpServer(Table):
    command: Name | None = None
    args: list[str] = Field(default=[])
    env: dict[str, str] = Field(default={})
    url: Name | None = None

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if (self.command is None) == (self.url is None):
            raise ValueError("needs either command or url")
        return self


class Agent(Table):
    agent: BuiltIn | None = None
    command: Name | None = None
    model: Name | None = None
    mcp_servers: dict[Id, McpServer] = Field(default={})
    skills: list[Folder] = Field(default=[])
    pass_env: list[Name] = Field(default=[])
    """Further variables that a built-in agent gets from the operator's environment."""

    @property
    def can_run(self) -> bool:
        return bool(self.agent or self.command)

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.agent and self.command:
            raise ValueError("gives both agent and command; keep one")
        if self.command and (self.mcp_servers or self.skills or self.pass_env):
            raise ValueError("has mcp_servers, skills or pass_env, which a command cannot take")
        return self
