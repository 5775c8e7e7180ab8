"""What a scripted model is asked and what it can answer, whatever the provider."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Request:
    model: str
    session: str
    prompt: str
    """All that the user, or a parent agent, has said."""
    results: list[str]
    """What each call of a tool has returned so far."""
    body: str
    key: str


@dataclass(frozen=True)
class Tokens:
    fresh: int
    cached: int
    output: int


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Shell:
    command: str


@dataclass(frozen=True)
class UseTool:
    """One of an MCP server's."""

    server: str
    tool: str
    arguments: dict


@dataclass(frozen=True)
class UseSkill:
    name: str


@dataclass(frozen=True)
class Call:
    """One of the agent's own tools."""

    name: str
    arguments: dict


@dataclass(frozen=True)
class Spawn:
    prompt: str


@dataclass(frozen=True)
class Wait:
    """For the sub-agent."""


@dataclass(frozen=True)
class Refuse:
    pass


@dataclass(frozen=True)
class Cut:
    """The connection closes in the middle of the answer."""


@dataclass(frozen=True)
class Fail:
    status: int
    kind: str
    message: str
