"""Read a trajectory in Harbor's Agent Trajectory Interchange Format."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ingest import events
from ingest.agent_logs import call_details, distinct_id
from ingest.formats.atif.usage import series_of, usage
from ingest.logged import CallSeen, UsageSeen
from ingest.parsing import object_at, objects_at, parse_object
from ingest.records import Document
from ingest.source import Piece
from ingest.validation import Reading, leniently

Json = dict[str, Any]


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    trajectory, labels, place = parse_object(content), piece.labels, "the trajectory"
    yield 1, Document()
    if "design" in labels and not labels.get("is_secondary"):
        model = object_at(trajectory, "agent").get("model_name")
        named = {"lane_id": labels["lane_id"], "arm": labels["arm"], "model": model}
        yield from leniently(events.RoundOpened, 1, place, design=labels["design"])
        yield from leniently(events.LaneAssigned, 1, place, **named)
        if "task_id" in labels:
            yield from leniently(events.TaskDefined, 1, place, task_id=labels["task_id"])

    where = {"lane_id": labels["lane_id"], "task_id": labels.get("task_id"), "log_format": "atif"}
    steps = list(own_steps(trajectory))
    for call in calls(steps):
        yield from leniently(CallSeen, 1, place, **where, **call)
    series = series_of(trajectory, piece)
    # A sub-agent's tokens are among its parent's totals.
    for spent in usage(trajectory, steps) if series or not labels.get("is_secondary") else ():
        yield from leniently(UsageSeen, 1, place, **where, **spent, **series)


def own_steps(trajectory: Json) -> Iterator[Json]:
    """Its steps and its sub-agents', less those copied from an earlier trajectory."""
    yield from (s for s in objects_at(trajectory, "steps") if not s.get("is_copied_context"))
    for child in objects_at(trajectory, "subagent_trajectories"):
        yield from own_steps(child)


def calls(steps: list[Json]) -> Iterator[Json]:
    uses: Counter[str] = Counter()
    for step in steps:
        for call in objects_at(step, "tool_calls"):
            yield {
                "event_id": distinct_id(call.get("tool_call_id"), uses),
                "tool": call.get("function_name"),
                "occurred_at": step.get("timestamp"),
                "is_failed": has_failed(call, step),
                **call_details(object_at(call, "arguments")),
            }


def has_failed(call: Json, step: Json) -> Any:
    """None unless the producer marks it. A step's mark tells only about a call that is alone."""
    is_alone = len(objects_at(step, "tool_calls")) == 1
    holders = [
        result
        for result in objects_at(object_at(step, "observation"), "results")
        if is_alone or result.get("source_call_id") == call.get("tool_call_id")
    ]
    marks = (
        object_at(holder, "extra").get("tool_result_is_error")
        for holder in ([*holders, step] if is_alone else holders)
    )
    return next((mark for mark in marks if mark is not None), None)
