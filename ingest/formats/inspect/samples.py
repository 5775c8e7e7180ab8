"""Read the scores, calls and tokens of an Inspect log, each from one of the places that hold it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any

from ingest import events
from ingest.agent_logs import call_details, distinct_id, total
from ingest.formats.inspect.logs import Json, opened
from ingest.parsing import as_text, object_at, objects_at
from ingest.records import CallSeen, Document, UsageSeen
from ingest.source import Piece
from ingest.validation import Reading, leniently

WORDS = {"c": 1.0, "p": 0.5, "i": 0.0, "n": 0.0, "yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
INPUT = ("input_tokens", "input_tokens_cache_read", "input_tokens_cache_write")
MOST_EPOCHS = 1000


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    header, samples = opened(content)
    spec, labels = object_at(header, "eval"), piece.labels
    yield 1, Document()
    yield from leniently(events.RoundOpened, 1, "the log", design=labels["design"])

    lanes, tasks = set(), set()
    for sample in with_missing(samples, spec):
        epoch, task_id = sample.get("epoch", 1), as_text(sample.get("id"))
        place = f"sample {task_id}, epoch {epoch},"
        lane_id = labels["lane_id"] + ("" if epoch == epochs_of(spec) == 1 else f"-{epoch}")
        if lane_id not in lanes:
            named = {"lane_id": lane_id, "arm": labels["arm"], "model": spec.get("model")}
            yield from leniently(events.LaneAssigned, 1, place, **named)
        if task_id not in tasks:
            stated = object_at(sample, "metadata")
            traits = {key: as_text(stated.get(key)) for key in ("category", "difficulty")}
            yield from leniently(events.TaskDefined, 1, place, task_id=task_id, **traits)
        lanes.add(lane_id)
        tasks.add(task_id)

        where = {"lane_id": lane_id, "task_id": task_id}
        yield from leniently(events.CheckResult, 1, place, **where, **verdict(sample, header))
        for call in calls(sample):
            yield from leniently(CallSeen, 1, place, log_format="inspect", **where, **call)
        if spent := usage(sample):
            yield from leniently(UsageSeen, 1, place, log_format="inspect", **where, **spent)


def epochs_of(spec: Json) -> int:
    epochs = object_at(spec, "config").get("epochs")
    return min(epochs, MOST_EPOCHS) if isinstance(epochs, int) else 1


def with_missing(samples: Iterator[Json], spec: Json) -> Iterator[Json]:
    """The samples, then a stand-in for each that was planned and is not in the log."""
    seen = set()
    for sample in samples:
        seen.add((str(sample.get("id")), str(sample.get("epoch", 1))))
        yield sample
    planned = object_at(spec, "dataset").get("sample_ids")
    epochs = range(1, epochs_of(spec) + 1)
    for sample_id, epoch in product(planned if isinstance(planned, list) else (), epochs):
        if (str(sample_id), str(epoch)) not in seen:
            yield {"id": sample_id, "epoch": epoch, "error": "the sample is not in the log"}


def verdict(sample: Json, header: Json) -> Json:
    score = as_score(headline_value(object_at(sample, "scores"), header))
    return {
        "score": score,
        "max_score": None if score is None else 1,
        "passed": None if score is None else score >= 1,
        "invalid_reason": fault(sample) or ("no score" if score is None else None),
        "timed_out": object_at(sample, "limit").get("type") in ("time", "working"),
        "agent_seconds": sample.get("total_time"),
        "occurred_at": sample.get("completed_at"),
    }


def fault(sample: Json) -> str | None:
    if error := sample.get("error"):
        message = as_text(object_at(error).get("message") or error) or ""
        return message.strip().partition("\n")[0][:200] or "error"
    return "invalidated" if sample.get("invalidation") else None


def headline_value(scores: Json, header: Json) -> Any:
    """By the log's headline scorer, else its first. Never by another, if that one is absent."""
    headline = object_at(header, "results", "headline")
    declared = [scorer.get("name") for scorer in objects_at(object_at(header, "eval"), "scorers")]
    name = next(filter(None, [headline.get("scorer"), *declared, *scores]), None)
    value = object_at(scores, str(name)).get("value")
    if isinstance(value, dict):
        return value.get(str(headline.get("score")), next(iter(value.values()), None))
    return value


def as_score(value: Any) -> float | None:
    try:
        score = float(WORDS.get(str(value).lower(), value))
    except (TypeError, ValueError, OverflowError):
        return None
    return score if math.isfinite(score) else None


def calls(sample: Json) -> Iterator[Json]:
    """The start of each call, and its end if that has a time."""
    attachments = object_at(sample, "attachments")
    uses: Counter[str] = Counter()
    for call in list(tool_events(sample)) or calls_in_messages(sample):
        event_id = distinct_id(call.get("id"), uses)
        arguments = {
            key: attachments.get(value.removeprefix("attachment://"), value)
            if isinstance(value, str)
            else value
            for key, value in object_at(call, "arguments").items()
        }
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


def usage(sample: Json) -> Json | None:
    """Over all models. Inspect's `input_tokens` leaves out what the cache read or wrote."""
    models = [each for each in object_at(sample, "model_usage").values() if isinstance(each, dict)]
    if not models:
        return None
    return {
        "input_tokens": total(models, *INPUT),
        "cached_input_tokens": total(models, "input_tokens_cache_read"),
        "output_tokens": total(models, "output_tokens"),
        "cost_usd": total(models, "total_cost"),
        "is_lower_bound": len({each.get("total_cost") is None for each in models}) > 1,
    }
