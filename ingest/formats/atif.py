"""Read a trajectory in Harbor's Agent Trajectory Interchange Format."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ingest import events, files
from ingest.agent_logs import call_details, distinct_id, total
from ingest.parsing import as_text, object_at, objects_at, parse_object
from ingest.records import CallSeen, Document, UsageSeen
from ingest.source import Given, Piece, Source
from ingest.validation import Reading, leniently

Json = dict[str, Any]

SCHEMA = re.compile(rb'"schema_version"\s*:\s*"ATIF-v')
METRICS = {
    "input_tokens": "prompt_tokens",
    "cached_input_tokens": "cached_tokens",
    "output_tokens": "completion_tokens",
    "cost_usd": "cost_usd",
}


def find(path: Path, head: bytes, given: Given) -> list[Source] | None:
    """A trajectory without its trial. It is known by its digest, as session ids repeat."""
    if not files.plain_name(path).lower().endswith(".json") or not SCHEMA.search(head):
        return None
    content = files.read_document(path)
    agent = object_at(parse_object(content), "agent")
    digest = hashlib.sha256(content).hexdigest()[:12]
    labels = given.labels()
    # A lane that the operator names may have its arm already.
    if given.arm or not given.lane_id:
        arm = given.arm or arm_of(agent.get("name"), agent.get("model_name"))
        labels |= {"arm": arm, "design": given.design or "independent"}
        labels.setdefault("lane_id", f"{arm}-{digest[:8]}")
    round_id, load = given.round_id or "harbor", partial(files.read_document, path)
    return [Source(round_id, f"atif/{digest}.json", "atif", str(path), load, labels=labels)]


def arm_of(agent: Any, model: Any) -> str:
    return "+".join(filter(None, [as_text(agent) or "agent", as_text(model)]))


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    trajectory, labels, place = parse_object(content), piece.labels, "the trajectory"
    yield 1, Document()
    if "design" in labels:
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
    if not labels.get("is_secondary") and (spent := usage(trajectory, steps)):
        yield from leniently(UsageSeen, 1, place, **where, **spent)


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


def usage(trajectory: Json, steps: list[Json]) -> Json | None:
    """The stated totals, which may include the sub-agents' already, else the sum of the steps."""
    final = [object_at(trajectory, "final_metrics")]
    metrics = [object_at(step, "metrics") for step in steps]
    spent = {}
    for ours, theirs in METRICS.items():
        stated = total(final, f"total_{theirs}")
        spent[ours] = total(metrics, theirs) if stated is None else stated
    if not any(spent.values()):  # Producers write zeros for what they did not measure.
        return None
    return spent | {"is_lower_bound": bool(trajectory.get("continued_trajectory_ref"))}
