"""Turn a log into events. A sample is a task, and each epoch is a lane."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ingest import events
from ingest.configurations import is_labelled
from ingest.fields import Event
from ingest.formats.inspect import activity, arms, clusters, samples, summaries
from ingest.formats.inspect.contents import Json, edition_of, last_change, opened
from ingest.formats.inspect.scores import Marks, Scoring, as_score, is_unreadable, marks_of
from ingest.logged import CallSeen, UsageSeen
from ingest.parsing import as_text, object_at
from ingest.records import AttemptSeen, Document
from ingest.source import Piece
from ingest.unpacked import Note, noted
from ingest.validation import Problem, Reading, leniently

KEPT = ("id", "epoch", "uuid", "error", "invalidation", "limit", "total_time", "completed_at")


@dataclass(frozen=True)
class Attempt:
    """The little that is needed of a sample, since scoring must wait for all the others."""

    sample: Json
    marks: Marks
    reasons: Json
    changed: str
    traits: Json
    clusters: dict[str, str]
    identity: Json
    calls: list[Json]
    usage: list[Json]

    @classmethod
    def of(cls, sample: Json, cluster_keys: list[str]) -> Attempt:
        scores, stated = object_at(sample, "scores"), object_at(sample, "metadata")
        return cls(
            {key: sample[key] for key in KEPT if key in sample},
            marks_of(sample),
            {scorer: object_at(score).get("reason") for scorer, score in scores.items()},
            last_change(sample),
            {key: as_text(stated.get(key)) for key in ("category", "difficulty")},
            clusters.of_sample(sample, cluster_keys),
            {
                "task_digest": samples.task_digest(sample),
                "ending": samples.ending_of(sample),
                "is_summarised": summaries.MARK in sample or None,
            },
            list(activity.calls(sample)),
            activity.usage(sample),
        )


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    header, found = opened(content)
    cluster_keys, labels = clusters.all_keys(header), piece.labels
    attempts = [Attempt.of(sample, cluster_keys) for sample in found]
    scoring = Scoring.of(header, [attempt.marks for attempt in attempts], labels)
    yield 1, Document(edition=edition_of(header, [attempt.changed for attempt in attempts]))
    yield from leniently(events.RoundOpened, 1, "the log", design=labels["design"])
    if scoring.asked and scoring.choices and not scoring.choice:
        yield (
            1,
            Problem(f"has no one score {scoring.asked}; give --score one of {scoring.listed()}"),
        )

    absent = list(samples.missing(header, {samples.slot_of(each.sample) for each in attempts}))
    everything = [*(attempt.sample for attempt in attempts), *absent]
    yield from lanes(header, labels, [lane_of(each, header, labels) for each in everything])
    tasks = traits_of_tasks(attempts, clusters.keys_for(header, scoring.choice))
    for task_id in dict.fromkeys(as_text(each.get("id")) for each in everything):
        traits = tasks.get(task_id, {})
        yield from leniently(events.TaskDefined, 1, f"sample {task_id}", task_id=task_id, **traits)

    def tell(sample: Json, kind: type[Event], **values: Any) -> Iterator[Reading]:
        task_id = as_text(sample.get("id"))
        place = f"sample {task_id}, epoch {sample.get('epoch', 1)},"
        lane_id = lane_of(sample, header, labels)
        return leniently(kind, 1, place, lane_id=lane_id, task_id=task_id, **values)

    for attempt in attempts:
        sample, result = attempt.sample, verdict(attempt, scoring)
        seen = identity(attempt, header, piece.path)
        unmeasured = {"ending": None} if result["invalid_reason"] else {}
        yield from tell(sample, AttemptSeen, **seen | unmeasured)
        yield from tell(sample, events.CheckResult, **result)
        for call in attempt.calls:
            yield from tell(sample, CallSeen, log_format="inspect", **call)
        for spent in attempt.usage:
            event_id = f"{seen['attempt_key']}/{spent['model']}"
            yield from tell(sample, UsageSeen, log_format="inspect", event_id=event_id, **spent)
    for sample in absent:
        yield from tell(sample, events.CheckResult, invalid_reason="the sample is not in the log")


def notes(content: bytes, piece: Piece) -> Iterator[Note]:
    """Each scorer's explanation, and the sample's error."""
    header, found = opened(content)
    for sample in found:
        explained = (
            f"{scorer}: {activity.attached(why, sample)}"
            for scorer, score in object_at(sample, "scores").items()
            if (why := object_at(score).get("explanation"))
        )
        lane_id, error = lane_of(sample, header, piece.labels), object_at(sample, "error")
        yield from noted("check", lane_id, sample.get("id"), *explained, error.get("message"))


def traits_of_tasks(attempts: list[Attempt], cluster_keys: list[str]) -> dict[str | None, Json]:
    """Each from the first attempt that states it: a solver may add it, and fail before it does."""
    tasks: dict[str | None, Json] = defaultdict(dict)
    for attempt in reversed(attempts):
        family = attempt.clusters.get(cluster_keys[0]) if cluster_keys else None
        stated = attempt.traits | {"family": family}
        tasks[as_text(attempt.sample.get("id"))] |= {k: v for k, v in stated.items() if v}
    return tasks


def lane_of(sample: Json, header: Json, labels: Mapping[str, Any]) -> str:
    epoch = sample.get("epoch", 1)
    return f"{labels['lane_id']}{'' if epoch == samples.epochs_of(header) == 1 else f'-{epoch}'}"


def lanes(header: Json, labels: Mapping[str, Any], lane_ids: list[str]) -> Iterator[Reading]:
    spec, configuration = object_at(header, "eval"), arms.configuration_of(header)
    named = labels["arm"] if is_labelled(labels, arms.arm_label(spec)) else arms.authors_arm(header)
    lane = {"arm": named or configuration.name, "model": spec.get("model")}
    for lane_id in dict.fromkeys(lane_ids):
        yield from leniently(events.LaneAssigned, 1, "the log", lane_id=lane_id, **lane)
        yield from configuration.of_lane(lane_id, is_labelled=bool(named))


def identity(attempt: Attempt, header: Json, path: str) -> Json:
    """A merged log has its shards' samples under their uuids, and stands in their place."""
    key = as_text(attempt.sample.get("uuid")) or "/".join([path, *samples.slot_of(attempt.sample)])
    form = "merged" if object_at(header, "eval").get("shards") else "log"
    return {"attempt_key": key, "edition": f"{attempt.changed}/{form}", **attempt.identity}


def verdict(attempt: Attempt, scoring: Scoring) -> Json:
    sample, choice = attempt.sample, scoring.choice
    value = attempt.marks.get(choice) if choice else None
    score = scoring.fallback if is_unreadable(value) else as_score(value)
    maximum = None if score is None else scoring.maximum
    why = as_text(attempt.reasons.get(choice.scorer)) if choice else None
    unscored = f"no score ({why})" if why else "no score"
    return {
        "score": score,
        "max_score": maximum,
        "passed": None if score is None or maximum is None else score >= maximum,
        "invalid_reason": samples.fault(sample, score is not None)
        or (unscored if score is None else None),
        "timed_out": samples.is_timed_out(sample),
        "agent_seconds": sample.get("total_time"),
        "occurred_at": sample.get("completed_at"),
    }
