"""Read the result of a Harbor trial."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from ingest import events
from ingest.agent_logs import total
from ingest.parsing import as_text, object_at, objects_at, parse_object, parse_time
from ingest.records import Document, UsageSeen
from ingest.source import Piece
from ingest.validation import Reading, leniently

Json = dict[str, Any]

TIMEOUT = "AgentTimeoutError"
AGENTS_OWN_FAULTS = (TIMEOUT, "ContextLengthExceededError", "OutputLengthExceededError")
TOTALS = {
    "input_tokens": "n_input_tokens",
    "cached_input_tokens": "n_cache_tokens",
    "output_tokens": "n_output_tokens",
    "cost_usd": "cost_usd",
}


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    result, labels, place = parse_object(content), piece.labels, "the trial"
    where = {key: labels[key] for key in ("lane_id", "task_id")}
    named = {key: labels.get(key) for key in ("lane_id", "arm", "model")}
    task = {"task_id": labels["task_id"], "payload_digest": result.get("task_checksum")}
    yield 1, Document()
    yield from leniently(events.RoundOpened, 1, place, design=labels["design"])
    yield from leniently(events.LaneAssigned, 1, place, **named)
    yield from leniently(events.TaskDefined, 1, place, **task)
    checked = verdict(result, labels.get("outage"))
    yield from leniently(events.CheckResult, 1, place, **where, **checked)

    spent = {ours: total(parts(result, "agent_result"), theirs) for ours, theirs in TOTALS.items()}
    if spent["input_tokens"] == 0:
        # No model runs on no input. Such an adapter can put its grand total under output.
        spent = {"cost_usd": spent["cost_usd"]}
    if any(spent.values()):
        yield from leniently(UsageSeen, 1, place, log_format="harbor", **where, **spent)


def parts(result: Json, key: str) -> list[Json]:
    """What the trial states under a key, else what each of its steps does."""
    if own := object_at(result, key):
        return [own]
    return [part for step in objects_at(result, "step_results") if (part := object_at(step, key))]


def verdict(result: Json, outage: str | None) -> Json:
    rewards = [r for r in map(reward_of, parts(result, "verifier_result")) if r is not None]
    score = fmean(rewards) if rewards else None
    faults = [as_text(e.get("exception_type")) or "error" for e in parts(result, "exception_info")]
    return {
        "score": score,
        "max_score": None if score is None else 1,
        "passed": None if score is None else score >= 1,
        "invalid_reason": invalid_reason(result, score, [*faults, outage] if outage else faults),
        "timed_out": TIMEOUT in faults,
        "agent_seconds": seconds(parts(result, "agent_execution")),
        "occurred_at": result.get("finished_at"),
    }


def reward_of(verified: Json) -> float | None:
    """The reward named `reward`, else the first."""
    rewards = object_at(verified, "rewards")
    reward = rewards.get("reward", next(iter(rewards.values()), None))
    return reward if isinstance(reward, int | float) and abs(reward) < 1e15 else None


def invalid_reason(result: Json, score: float | None, faults: list[str]) -> str | None:
    if "task_name" not in result:
        return "the trial never ended"
    if score is None or result.get("reward_valid") is False:
        return faults[0] if faults else "no valid reward"
    if result.get("reward_valid"):
        return None
    return next((fault for fault in faults if fault not in AGENTS_OWN_FAULTS), None)


def seconds(phases: list[Json]) -> float | None:
    spans = [(parse_time(p.get("started_at")), parse_time(p.get("finished_at"))) for p in phases]
    lengths = [(end - start).total_seconds() for start, end in spans if start and end]
    return sum(lengths) if lengths else None
