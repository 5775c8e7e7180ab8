"""Read a line of `codex exec --json`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ingest.agent_logs import Header, Line, command_in, files_in, first_text
from ingest.formats.codex import tools
from ingest.formats.codex.tokens import tokens
from ingest.logged import CallSeen, RunSeen, UsageSeen
from ingest.parsing import as_text, object_at, objects_at
from ingest.validation import Reading

LOG = "codex_exec"
ITEM_LINES = ("item.started", "item.updated", "item.completed")
CALL_ITEMS = ("command_execution", "file_change", "mcp_tool_call", "web_search", "collab_tool_call")


def header(lines: list[dict[str, Any]]) -> Header | None:
    thread_id = first_text(
        said.get("thread_id") for said in lines if said.get("type") == "thread.started"
    )
    if thread_id or any(said.get("type") in ITEM_LINES and "item" in said for said in lines):
        return Header("codex", "codex", thread_id)
    return None


def read(said: dict[str, Any], line: Line) -> Iterator[Reading]:
    kind, item = said.get("type"), object_at(said, "item")
    if kind == "thread.started":
        opening = replace(line, run_key=as_text(said.get("thread_id")))
        yield from opening.shows(RunSeen, mark="opened", restarts_ids=True, ending="cut_short")
    elif kind == "turn.started":
        yield from line.shows(RunSeen, mark="started", ending="cut_short")
    elif kind == "turn.failed":  # It states no usage, so its turn stays open.
        yield from line.shows(RunSeen, ending="error")
    elif kind == "turn.completed":
        yield from completion(tokens(object_at(said, "usage")), line)
    elif "error" in (kind, item.get("type")):
        yield from tools.failures(as_text((item or said).get("message")) or "", line)
    elif kind in ITEM_LINES and item.get("type") in CALL_ITEMS:
        yield from call(item, kind == "item.completed", line)


def completion(spent: dict[str, Any], line: Line) -> Iterator[Reading]:
    """The usage is that of the whole thread, also when it was resumed. Turns have no other id."""
    turn_key = f"{spent['input_tokens']}/{spent['output_tokens']}" if spent else None
    if spent:
        yield from line.shows(UsageSeen, carries_on=True, **spent)
    yield from line.shows(RunSeen, mark="ended", ending="finished", turn_key=turn_key)


def call(item: dict[str, Any], is_over: bool, line: Line) -> Iterator[Reading]:
    tool = item["type"]
    if tool == "mcp_tool_call" and item.get("server") and item.get("tool"):
        tool = f"mcp__{item['server']}__{item['tool']}"
    changed = [path for change in objects_at(item, "changes") for path in files_in(change) or ()]
    is_failed = item.get("status") in ("failed", "declined") or bool(item.get("exit_code"))
    yield from line.shows(
        CallSeen,
        event_id=item.get("id"),
        tool=tool,
        command=command_in(item),
        files=changed or files_in(object_at(item, "arguments")),
        exit_code=item.get("exit_code"),
        is_failed=is_failed if is_over and item.get("status") != "in_progress" else None,
        starts_agent=(tool, item.get("tool")) == ("collab_tool_call", "spawn_agent") or None,
    )
