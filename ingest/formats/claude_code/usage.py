"""The tokens of a message of Claude Code's, and the running totals of a result."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ingest.agent_logs import Line, own
from ingest.logged import UsageSeen
from ingest.parsing import as_text, object_at, objects_at
from ingest.validation import Reading

Json = dict[str, Any]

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
SIDE_REQUESTS = ("advisor_message", "compaction")
"""Iterations of a message that its own counts leave out."""
COUNT = re.compile(r"(\d{1,15})(\.0+)?")


def requests(message: Json, message_id: str | None) -> Iterator[Json]:
    """A message's output count can be a placeholder. Only a result is sure to be whole."""
    if not (usage := object_at(message, "usage")):
        return
    sides = [each for each in objects_at(usage, "iterations") if each.get("type") in SIDE_REQUESTS]
    for number, part in enumerate([usage, *sides] if message_id else ()):
        # Other makers' models often show zeros here, which say nothing.
        if any((spent := tokens(part, USAGE_KEYS)).values()):
            yield spent | {
                "event_id": f"{message_id}/{number}" if number else message_id,
                "model": as_text(part.get("model") or message.get("model")),
                "is_lower_bound": True,
            }


def total(result: Json, line: Line) -> Iterator[Reading]:
    """`modelUsage` and the cost run on, and cover sub-agents. `usage` is the main loop's turn."""
    by_model = object_at(result, "modelUsage")
    parts: dict[str | None, Json] = {
        name: spent
        for name in by_model
        if (spent := tokens(object_at(by_model, name), MODEL_USAGE_KEYS))
    }
    turn, cost = tokens(object_at(result, "usage"), USAGE_KEYS), result.get("total_cost_usd")
    # A run that crashed reports zeros, which must not replace what its messages show.
    if not (cost or any(count for spent in (turn, *parts.values()) for count in spent.values())):
        return
    index = result.get("result_index")
    shared = own(turn) | {
        "total_id": as_text(result.get("uuid")),
        "carries_on": (isinstance(index, int) and index > 0) or None,
        "is_lower_bound": not parts,
    }
    for number, (model, spent) in enumerate((parts or {None: {}}).items()):
        stated = None if number else cost
        yield from line.shows(UsageSeen, model=model or None, cost_usd=stated, **spent, **shared)


def tokens(usage: Json, keys: tuple[str, ...]) -> dict[str, int]:
    """The counts that are known. Claude's own input count leaves out the cache."""
    fresh, written, cached, output = map(count_of, map(usage.get, keys))
    inputs = [count for count in (fresh, written, cached) if count is not None]
    counts = {
        "input_tokens": sum(inputs) if inputs else None,
        "cached_input_tokens": cached,
        "cache_write_tokens": written,
        "output_tokens": output,
    }
    return {name: count for name, count in counts.items() if count is not None}


def count_of(value: Any) -> int | None:
    if value is None or (type(value) is int and 0 <= value < 10**15):
        return value
    return int(count[1]) if (count := COUNT.fullmatch(str(value))) else None
