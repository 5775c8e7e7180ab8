"""What an operator says about an agent: a shell command, or a built-in one with its tools."""

from __future__ import annotations

from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, ValidationInfo, field_validator, model_validator

from ingest.fields import Name
from ledger.harness.fields import Folder, Id, Table

BuiltIn = Literal["claude-code", "codex"]


def anchored(text: str, info: ValidationInfo) -> str:
    """Links are kept, since a virtual environment's `python` is one."""
    path = Path(text).expanduser() if text.startswith("~/") else Path(text)
    return str(Path(info.context or ".", path).absolute())


class McpServer(Table):
    command: Name | None = None
    args: list[str] = Field(default=[])
    env: dict[str, str] = Field(default={})
    url: Name | None = None

    @field_validator("command")
    @classmethod
    def _is_found_from_any_folder(cls, text: str | None, info: ValidationInfo) -> str | None:
        return anchored(text, info) if text and "/" in text else text

    @field_validator("args")
    @classmethod
    def _name_files_from_any_folder(cls, words: list[str], info: ValidationInfo) -> list[str]:
        """Any other word, such as `.`, may be meant for the agent's working folder."""
        return [
            anchored(word, info)
            if word.startswith(("./", "../", "~/")) and Path(anchored(word, info)).is_file()
            else word
            for word in words
        ]

    @field_validator("url")
    @classmethod
    def _is_http(cls, text: str | None) -> str | None:
        if text and not (urlsplit(text).scheme in ("http", "https") and urlsplit(text).hostname):
            raise ValueError("should start with http:// or https:// and a host")
        return text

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
        if len({skill.name for skill in self.skills}) < len(self.skills):
            raise ValueError("has two skills whose folders have the same name; rename one")
        return self
