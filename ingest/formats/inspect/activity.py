"""Read a sample's calls and tokens, each from one of the places that hold it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ingest.agent_logs import call_details, distinct_id, total
from ingest.formats.inspect.contents import Json
from ingest.parsing import object_at, objects_at

INPUT = ("input_tokens", "input_tokens_cache_read", "input_tokens_cache_write")


def calls(sample: Json) -> Iterator[Json]:
    """The start of each call, and its end if that has a time."""
    uses: Counter[str] = Counter()
    for call in list(tool_events(sample)) or calls_in_messages(sample):
        event_id = distinct_id(call.get("id"), uses)
        stated = object_at(call, "arguments")
        arguments = {key: attached(value, sample) for key, value in stated.items()}
        yield {
            "event_id": event_id,
            "tool": call.get("function"),
            "occurred_at": call.get("timestamp"),
            "is_failed": None if call.get("pending") else bool(call.get("error")),
            **call_details(arguments),
        }
        if call.get("completed"):
            yield {"event_id": event_id, "occurred_at": call["completed"]}


def tool_events(parent: Json) -> Iterator[Json]:
    """Older logs nest a sub-agent's events in the call that started it."""
    for event in objects_at(parent, "events"):
        if event.get("event") == "tool":
            yield event
        if event.get("events"):
            yield from tool_events(event)


def calls_in_messages(sample: Json) -> Iterator[Json]:
    """An agent that runs its own tools, behind Inspect's bridge, leaves no tool events."""
    messages = [each for each in objects_at(sample, "messages") if each.get("source") != "input"]
    replies = {str(each.get("tool_call_id")): each for each in messages}
    for message in messages:
        for call in objects_at(message, "tool_calls"):
            reply = replies.get(str(call.get("id")))
            yield call | ({"error": reply.get("error")} if reply else {"pending": True})


def attached(value: Any, sample: Json) -> Any:
    """A long text may stand as a reference to the sample's attachments."""
    if not isinstance(value, str):
        return value
    return object_at(sample, "attachments").get(value.removeprefix("attachment://"), value)


def usage(holder: Json) -> list[Json]:
    """For each model. Inspect's `input_tokens` leaves out what the cache read or wrote."""
    models = {k: v for k, v in object_at(holder, "model_usage").items() if isinstance(v, dict)}
    return [
        {
            "model": model,
            "input_tokens": total([spent], *INPUT),
            "cached_input_tokens": total([spent], "input_tokens_cache_read"),
            "cache_write_tokens": total([spent], "input_tokens_cache_write"),
            "output_tokens": total([spent], "output_tokens"),
            "cost_usd": total([spent], "total_cost"),
        }
        for model, spent in models.items()
    ]
