"""Read Codex's `exec --json`, and the rollouts that it keeps for each thread."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from typing import Any

from ingest.agent_logs import Header, Line, command_in, files_in, first_text
from ingest.parsing import as_text, object_at, object_or_empty, objects_at
from ingest.records import CallSeen, UsageSeen
from ingest.source import Piece
from ingest.validation import Reading

ITEM_LINES = ("item.started", "item.updated", "item.completed")
ROLLOUT_LINES = ("session_meta", "turn_context", "response_item", "event_msg")
CALL_ITEMS = ("command_execution", "file_change", "mcp_tool_call", "web_search", "collab_tool_call")
TOKEN_KEYS = ("input_tokens", "cached_input_tokens", "output_tokens")

EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})\b", re.MULTILINE)
REFUSED = re.compile(r"aborted|failed to |Script failed|\w+ (verification )?failed")
PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def header(lines: list[dict[str, Any]]) -> Header | None:
    if rollout := [said for said in lines if is_rollout(said)]:
        return rollout_header(rollout)
    thread_id = first_text(
        said.get("thread_id") for said in lines if said.get("type") == "thread.started"
    )
    if thread_id or any(said.get("type") in ITEM_LINES and "item" in said for said in lines):
        return Header("codex", "codex", thread_id)
    return None


def is_rollout(said: dict[str, Any]) -> bool:
    return said.get("type") in ROLLOUT_LINES and bool(object_at(said, "payload"))


def rollout_header(lines: list[dict[str, Any]]) -> Header:
    meta: dict[str, Any] = next(
        (said["payload"] for said in lines if said["type"] == "session_meta"), {}
    )
    parent_id = object_at(meta, "source", "subagent", "thread_spawn").get("parent_thread_id")
    start = meta.get("subagent_history_start_ordinal")
    return Header(
        reader="codex",
        agent="codex",
        session_id=as_text(parent_id or meta.get("id")),
        model=first_text(said["payload"].get("model") for said in lines),
        is_subagent=bool(parent_id),
        labels={"first_own_ordinal": start} if isinstance(start, int) else {},
    )


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    said = object_or_empty(content)
    if said.get("type") in ITEM_LINES:
        is_over = said["type"] == "item.completed"
        yield from exec_call(object_at(said, "item"), is_over, Line(piece, "codex_exec"))
    elif said.get("type") == "turn.completed":
        yield from running_total(object_at(said, "usage"), Line(piece, "codex_exec"))
    elif is_rollout(said) and not is_inherited(said, piece):
        line = Line(piece, "codex_rollout", said.get("timestamp"))
        if said["type"] == "response_item":
            yield from rollout_call(said["payload"], content, line)
        yield from running_total(object_at(said, "payload", "info", "total_token_usage"), line)


def is_inherited(said: dict[str, Any], piece: Piece) -> bool:
    """A sub-agent's rollout opens with a copy of its parent's."""
    ordinal = said.get("ordinal")
    return isinstance(ordinal, int) and ordinal < piece.labels.get("first_own_ordinal", 0)


def running_total(usage: dict[str, Any], line: Line) -> Iterator[Reading]:
    if usage:
        yield from line.shows(UsageSeen, **{key: usage.get(key) for key in TOKEN_KEYS})


def exec_call(item: dict[str, Any], is_over: bool, line: Line) -> Iterator[Reading]:
    if (tool := item.get("type")) not in CALL_ITEMS:
        return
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
    )


def rollout_call(item: dict[str, Any], content: bytes, line: Line) -> Iterator[Reading]:
    kind, call_id = item.get("type"), item.get("call_id")
    if kind in ("function_call", "custom_tool_call"):
        arguments = object_or_empty((as_text(item.get("arguments")) or "").encode())
        text = as_text(item.get("input") or arguments.get("input")) or ""
        yield from line.shows(
            CallSeen,
            event_id=call_id,
            tool=item.get("name"),
            command=text if item.get("name") == "exec" else command_in(arguments),
            files=PATCHED_FILE.findall(text) or files_in(arguments),
        )
    elif kind in ("function_call_output", "custom_tool_call_output"):
        parts = (as_text(part.get("text")) or "" for part in objects_at(item, "output"))
        output = "\n".join(parts) or as_text(item.get("output")) or ""
        yield from line.shows(CallSeen, event_id=call_id, **ending(output))
    elif kind == "web_search_call":
        # A search is one line, often with no id.
        call_id = item.get("id") or hashlib.sha256(content.strip()).hexdigest()[:16]
        is_failed = item.get("status") == "failed"
        yield from line.shows(CallSeen, event_id=call_id, tool="web_search", is_failed=is_failed)


def ending(output: str) -> dict[str, Any]:
    """How a call ended. Only the preamble is read, since a program can print anything."""
    preamble = output.partition("Output:")[0][:300]
    exit_code = object_at(object_or_empty(output.encode()), "metadata").get("exit_code")
    if stated := EXIT_CODE.search(preamble):
        exit_code = int(stated[1])
    if exit_code is not None:
        return {"exit_code": exit_code, "is_failed": exit_code != 0}
    return {} if "Process running" in preamble else {"is_failed": bool(REFUSED.match(preamble))}
