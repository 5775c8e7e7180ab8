"""The skills and MCP servers that Codex says it loaded, or could not load."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ingest.agent_logs import Line
from ingest.logged import ToolOffered
from ingest.parsing import as_text, objects_at
from ingest.validation import Reading

NAME = r"[\w.@/-]{1,200}"
FAILED_SKILL = re.compile(r"[Ff]ailed to load skill .{0,4000}?([^/\\\n]{1,200})[/\\]SKILL\.md")
FAILED_SERVER = re.compile(
    rf"MCP client for `?({NAME})`? (?:failed to start|timed out)"
    rf"|The `?({NAME})`? MCP server (?:is not logged in|requires OAuth)"
    rf"|^mcp: ({NAME}) failed"
    rf"|required MCP servers failed to initialize: ({NAME}):"
)
FAILED_SERVERS = re.compile(r"MCP startup incomplete \(failed: ([^)]{1,2000})\)")
LISTED_SKILL = re.compile(r"^- (\S{1,200}):(?: |$)", re.MULTILINE)


def failures(message: str, line: Line) -> Iterator[Reading]:
    """In a line of stderr, or in a notice among the events."""
    if message.lstrip().startswith("{"):
        return  # An event that was cut off. It may quote anything that the agent read.
    servers = [name for match in FAILED_SERVER.findall(message) for name in match if name]
    servers += [name for names in FAILED_SERVERS.findall(message) for name in names.split(", ")]
    for kind, names in (("skill", FAILED_SKILL.findall(message)), ("mcp_server", servers)):
        for name in names:
            yield from line.shows(ToolOffered, tool=name, tool_kind=kind, is_available=False)


def listed_skills(item: dict[str, Any], line: Line) -> Iterator[Reading]:
    """The model is told of its skills in a list among its instructions."""
    for part in objects_at(item, "content") if item.get("role") in ("developer", "user") else ():
        section = (as_text(part.get("text")) or "").partition("### Available skills\n")[2]
        for name in LISTED_SKILL.findall(section.partition("\n#")[0]):
            yield from line.shows(ToolOffered, tool=name, tool_kind="skill", is_available=True)
