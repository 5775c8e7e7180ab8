"""Read Claude Code's `--output-format stream-json`, and the logs that it keeps for a project."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ingest.agent_logs import Header, Line, command_in, files_in, first_text
from ingest.parsing import object_at, object_or_empty, objects_at
from ingest.records import CallSeen, UsageSeen
from ingest.source import Piece
from ingest.validation import Reading

USAGE_KEYS = (
    "input_tokens",
    "cache_creation_input_tokens",
    "cache_read_input_tokens",
    "output_tokens",
)
MODEL_USAGE_KEYS = (
    "inputTokens",
    "cacheCreationInputTokens",
    "cacheReadInputTokens",
    "outputTokens",
)
COUNT = re.compile(r"(\d{1,15})(\.0+)?")
NO_MODEL = "<synthetic>"
"""The model named by messages that the client makes up, such as notices of errors."""


def header(lines: list[dict[str, Any]]) -> Header | None:
    own = list(filter(is_own, lines))
    if not own:
        return None
    main = [said for said in own if not (said.get("isSidechain") or said.get("parent_tool_use_id"))]
    models = (said.get("model") or object_at(said, "message").get("model") for said in main)
    return Header(
        reader="claude_code",
        agent="claude-code",
        session_id=first_text(said.get("session_id") or said.get("sessionId") for said in own),
        model=first_text(model for model in models if model != NO_MODEL),
        is_subagent=not main,
    )


def is_own(said: dict[str, Any]) -> bool:
    if not said.keys() & {"session_id", "sessionId"}:
        return False
    if said.get("type") in ("system", "result"):
        return "subtype" in said
    return said.get("type") in ("user", "assistant") and bool(object_at(said, "message"))


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    said = object_or_empty(content)
    log_format = "claude_session" if "sessionId" in said else "claude_stream"
    line = Line(piece, log_format, said.get("timestamp"))
    if said.get("type") == "result":
        yield from total(said, line)
    elif said.get("type") in ("user", "assistant"):
        message = object_at(said, "message")
        yield from calls(message, line)
        spent = tokens([object_at(message, "usage")], USAGE_KEYS)
        # Other makers' models often show zeros here, which say nothing.
        if any(spent.values()) and (message_id := message.get("id") or said.get("uuid")):
            # A message's output count can be a placeholder. Only `result` is sure to be whole.
            yield from line.shows(UsageSeen, event_id=message_id, is_lower_bound=True, **spent)


def calls(message: dict[str, Any], line: Line) -> Iterator[Reading]:
    for block in objects_at(message, "content"):
        if block.get("type") == "tool_use":
            arguments = object_at(block, "input")
            yield from line.shows(
                CallSeen,
                event_id=block.get("id"),
                tool=block.get("name"),
                command=command_in(arguments),
                files=files_in(arguments),
            )
        elif block.get("type") == "tool_result":
            is_failed = block.get("is_error") or False
            yield from line.shows(CallSeen, event_id=block.get("tool_use_id"), is_failed=is_failed)


def total(result: dict[str, Any], line: Line) -> Iterator[Reading]:
    """`modelUsage` covers sub-agents and side calls, of which `usage` can fall short."""
    models = object_at(result, "modelUsage")
    whole = tokens([object_at(models, name) for name in models], MODEL_USAGE_KEYS)
    spent = whole or tokens([object_at(result, "usage")], USAGE_KEYS)
    cost = result.get("total_cost_usd")
    # A run that crashed reports zeros, which must not replace what its messages show.
    if cost or any(spent.values()):
        yield from line.shows(UsageSeen, cost_usd=cost, is_lower_bound=not whole, **spent)


def tokens(usages: list[dict[str, Any]], keys: tuple[str, ...]) -> dict[str, int]:
    """The counts that are known. Claude's own input count leaves out the cache."""
    fresh, written, cached, output = (
        [int(count[1]) for usage in usages if (count := COUNT.fullmatch(str(usage.get(key))))]
        for key in keys
    )
    counts = {
        "input_tokens": fresh + written + cached,
        "cached_input_tokens": cached,
        "output_tokens": output,
    }
    return {name: sum(known) for name, known in counts.items() if known}
