"""The tool calls in a rollout, and how each ended."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from typing import Any

from ingest.agent_logs import Line, command_in, files_in
from ingest.logged import CallSeen
from ingest.parsing import as_text, object_at, object_or_empty, objects_at
from ingest.validation import Reading

Json = dict[str, Any]

CALLS = ("function_call", "custom_tool_call", "local_shell_call", "tool_search_call")
OUTPUTS = ("function_call_output", "custom_tool_call_output", "tool_search_output")
HOSTED = ("web_search_call", "image_generation_call")
"""The provider runs these, so one line is the whole call."""
ITEMS = (*CALLS, *OUTPUTS, *HOSTED)

EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})\b", re.MULTILINE)
REFUSED = re.compile(r"aborted|failed to |Script failed|\w+ (verification )?failed")
PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def item(said: Json, content: bytes, line: Line) -> Iterator[Reading]:
    kind, call_id = said.get("type"), said.get("call_id") or said.get("id")
    if kind in CALLS:
        yield from line.shows(CallSeen, event_id=call_id, **start(said))
    elif kind in OUTPUTS:
        parts = (as_text(part.get("text")) or "" for part in objects_at(said, "output"))
        output = "\n".join(parts) or as_text(said.get("output")) or ""
        yield from line.shows(CallSeen, event_id=call_id, **ending(output))
    elif kind in HOSTED:
        yield from line.shows(
            CallSeen,
            event_id=call_id or hashlib.sha256(content.strip()).hexdigest()[:16],
            tool=said["type"].removesuffix("_call"),
            is_failed=said.get("status") == "failed",
        )


def start(call: Json) -> Json:
    written = as_text(call.get("arguments") or call.get("action")) or ""
    arguments = object_or_empty(written.encode())
    text = as_text(call.get("input") or arguments.get("input")) or ""
    name, namespace = call.get("name") or call["type"].removesuffix("_call"), call.get("namespace")
    if isinstance(namespace, str) and namespace.startswith("mcp__"):
        name = f"{namespace.removesuffix('__')}__{name}"
    return {
        "tool": name,
        "command": text if name == "exec" else command_in(arguments),
        "files": PATCHED_FILE.findall(text) or files_in(arguments),
        "starts_agent": name == "spawn_agent" or None,
    }


def ending(output: str) -> Json:
    """How a call ended. Only the preamble is read, since a program can print anything."""
    preamble = output.partition("Output:")[0][:300]
    exit_code = object_at(object_or_empty(output.encode()), "metadata").get("exit_code")
    if stated := EXIT_CODE.search(preamble):
        exit_code = int(stated[1])
    if exit_code is not None:
        return {"exit_code": exit_code, "is_failed": exit_code != 0}
    return {} if "Process running" in preamble else {"is_failed": bool(REFUSED.match(preamble))}


def outcome(event: Json, line: Line) -> Iterator[Reading]:
    """An event may tell of a failure that the call's output does not show."""
    if event.get("type") == "item_completed":
        ended = object_at(event, "item")
        call_id = ended.get("id")
    else:
        ended, call_id = event, event.get("call_id")
    result = object_at(ended, "result")
    has_error = "Err" in result or (object_at(result, "Ok") or result).get("isError")
    if call_id and (has_error or ended.get("status") in ("failed", "declined")):
        yield from line.shows(CallSeen, event_id=call_id, is_failed=True)
