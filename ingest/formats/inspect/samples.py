"""What one sample says of itself: which task and attempt it is, and how it ended."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import product
from typing import Any

from ingest.configurations import digest_of
from ingest.formats.inspect.activity import attached
from ingest.formats.inspect.contents import Json
from ingest.formats.inspect.summaries import UNSURE
from ingest.parsing import as_text, object_at, objects_at

MOST_EPOCHS = 1000
TIME_LIMITS = ("time", "working")
CANCELLED = ("CancelledError(", "Cancelled(")


def epochs_of(header: Json) -> int:
    epochs = object_at(header, "eval", "config").get("epochs")
    return min(epochs, MOST_EPOCHS) if isinstance(epochs, int) else 1


def slot_of(sample: Json) -> tuple[str, str]:
    return str(sample.get("id")), str(sample.get("epoch", 1))


def stopped_early(header: Json) -> set[tuple[str, str]]:
    """The samples that the task chose not to run."""
    stopping = object_at(header, "results", "early_stopping")
    return set(map(slot_of, objects_at(stopping, "early_stops")))


def missing(header: Json, seen: Collection[tuple[str, str]]) -> Iterator[Json]:
    """The samples that were planned and are not in the log, unless it was to hold none."""
    planned = object_at(header, "eval", "dataset").get("sample_ids")
    if not isinstance(planned, list) or (not seen and header.get("status") == "success"):
        return
    accounted = {*seen, *stopped_early(header)}
    for sample_id, epoch in product(planned, range(1, epochs_of(header) + 1)):
        if slot_of(sample := {"id": sample_id, "epoch": epoch}) not in accounted:
            yield sample


def fault(sample: Json, has_score: bool) -> str | None:
    """A sample that was scored in spite of an error counts, as in Inspect's own metrics."""
    error = sample.get("error")
    message = (as_text(object_at(error).get("message") or error) or "").strip()
    if error and (not has_score or message.startswith(CANCELLED)):
        return message.partition("\n")[0][:200] or "error"
    if sample.get("invalidation") == UNSURE:
        return UNSURE
    return "invalidated" if sample.get("invalidation") else None


def is_timed_out(sample: Json) -> bool:
    return object_at(sample, "limit").get("type") in TIME_LIMITS


def ending_of(sample: Json) -> str | None:
    stops = [each.get("stop_reason") for each in objects_at(object_at(sample, "output"), "choices")]
    reasons = [object_at(score).get("reason") for score in object_at(sample, "scores").values()]
    if is_timed_out(sample):
        return None
    if "content_filter" in stops or "refusal" in reasons:
        return "refused"
    if sample.get("limit") or "model_length" in stops:
        return "limit"
    return "crashed" if sample.get("error") else None


def task_digest(sample: Json) -> str | None:
    """Leaves out what differs between runs of one task: message ids, media, the choices' order."""
    if not (stated := sample.get("input")):
        return None
    messages = objects_at(sample, "input") or [{"role": "user", "content": stated}]
    said = [(each.get("role"), texts(each, sample)) for each in messages]
    choices = {chr(ord("A") + n): text for n, text in enumerate(listed(sample.get("choices")))}
    targets = [choices.get(target, target) for target in listed(sample.get("target"))]
    files = listed(sample.get("files"))
    return digest_of([said, sorted(targets), sorted(choices.values()), sorted(files)], 16)


def texts(message: Json, sample: Json) -> list[Any]:
    parts = objects_at(message, "content") or [{"text": message.get("content")}]
    return [attached(part.get("text"), sample) for part in parts]


def listed(value: Any) -> list[str]:
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item]
