"""The MCP servers, skills and plugins that Claude Code says it loaded, or could not load."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ingest.agent_logs import Line
from ingest.logged import ToolOffered
from ingest.parsing import as_text, objects_at
from ingest.validation import Reading

Json = dict[str, Any]

STATUSES = {"connected": True, "pending": None, "failed": False, "needs-auth": False}
LISTS = {"pendingMcpServers": None, "failedMcpServers": False, "needsAuthMcpServers": False}
AMBIENT = re.compile(r"claude\.ai |ide$")
"""Servers that come with the account or the editor. No study set them up, and they often fail."""
SERVER_OF_TOOL = re.compile(r"mcp__(.+?)__")
LISTED_SKILL = re.compile(r"^- (\S{1,200}?)(?:: |$)", re.MULTILINE)


def at_start(init: Json, line: Line) -> Iterator[Reading]:
    for server in objects_at(init, "mcp_servers"):
        if (status := str(server.get("status"))) in STATUSES:
            yield from offered("mcp_server", [server.get("name")], STATUSES[status], line)
    yield from offered("skill", names(init, "skills"), True, line)
    plugins = (error.get("plugin") for error in objects_at(init, "plugin_errors"))
    yield from offered("plugin", plugins, False, line)


def attached(attachment: Json, line: Line) -> Iterator[Reading]:
    if attachment.get("type") == "skill_listing":
        listed = LISTED_SKILL.findall(as_text(attachment.get("content")) or "")
        yield from offered("skill", names(attachment, "names") or listed, True, line)
    elif attachment.get("type") == "deferred_tools_delta":
        added = filter(None, map(SERVER_OF_TOOL.match, names(attachment, "addedNames")))
        yield from offered("mcp_server", (match[1] for match in added), True, line)
        for key, is_available in LISTS.items():
            yield from offered("mcp_server", names(attachment, key), is_available, line)


def names(said: Json, key: str) -> list[str]:
    """A list holds names, or objects that have one."""
    items = said[key] if isinstance(said.get(key), list) else []
    return [str(item.get("name", "") if isinstance(item, dict) else item) for item in items]


def offered(
    kind: str, named: Iterable[Any], is_available: bool | None, line: Line
) -> Iterator[Reading]:
    for name in dict.fromkeys(filter(None, map(as_text, named))):
        if is_available or not AMBIENT.match(name):
            yield from line.shows(ToolOffered, tool=name, tool_kind=kind, is_available=is_available)
