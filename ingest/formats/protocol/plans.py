"""Read what the operator set up: the round file, answer key, lock, workspaces and blind map."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from ingest import events
from ingest.findings import ExpectedFinding
from ingest.formats.protocol.folders import schema_id
from ingest.parsing import as_text, object_at, objects_at
from ingest.positions import numbered
from ingest.records import AliasAssigned
from ingest.validation import Problem, Reading, leniently

STOCK_DIMENSIONS = (
    "orientation",
    "localization",
    "causal_understanding",
    "proof",
    "efficiency",
    "outcome",
)
DIMENSION_MAX = 4


def read_round(plan: dict[str, Any], content: bytes) -> Iterator[Reading]:
    dimensions = plan.get("dimensions")
    if dimensions is None and plan.get("schema") == schema_id("round"):
        dimensions = list(STOCK_DIMENSIONS)
    if isinstance(dimensions, list):
        dimensions = dict.fromkeys(map(str, dimensions), DIMENSION_MAX)
    primary = object_at(plan, "primary_comparison")
    yield from leniently(
        events.RoundOpened,
        1,
        "the round",
        occurred_at=plan.get("created_at"),
        dimensions=dimensions,
        design=plan.get("design"),
        primary_metric=primary.get("metric"),
        primary_scorer=primary.get("scorer"),
        primary_arm=primary.get("arm"),
        baseline=primary.get("baseline"),
        tool=plan.get("tool"),
        control_arms=plan.get("control_arms"),
        is_synthetic=plan.get("synthetic"),
    )
    yield from fixtures(plan, content, is_lock=False)
    for line_no, place, lane in numbered(plan, content, "lanes", "lane_id"):
        yield from leniently(
            events.LaneAssigned,
            line_no,
            place,
            lane_id=lane.get("lane_id"),
            arm=lane.get("arm") or lane.get("instruction_mode"),
            model=as_text(lane.get("model")),
        )
    for line_no, place, entry in numbered(plan, content, "task_matrix", "task"):
        task = object_at(entry, "task") or entry
        yield from leniently(
            events.TaskDefined,
            line_no,
            place,
            task_id=task.get("task_id"),
            repo_id=task.get("repo_id") or object_at(entry, "repo").get("repo_id"),
            mode=task.get("mode"),
            requires_code_change=task.get("requires_code_change"),
            payload_digest=payload_digest(task),
        )


def payload_digest(task: dict[str, Any]) -> str | None:
    payload = [task.get("payload_id"), task.get("payload")]
    text = json.dumps(payload, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16] if any(payload) else None


def read_fixture_lock(lock: dict[str, Any], content: bytes) -> Iterator[Reading]:
    return fixtures(lock, content, is_lock=True)


def fixtures(document: dict[str, Any], content: bytes, is_lock: bool) -> Iterator[Reading]:
    for line_no, place, repo in numbered(document, content, "fixture_repos", "repo_id"):
        yield from leniently(
            events.FixturePinned,
            line_no,
            place,
            repo_id=repo.get("repo_id"),
            commit=repo.get("lock_commit") or object_at(repo, "revision").get("head_commit"),
            ecosystem=as_text(repo.get("ecosystem")),
            is_lock=is_lock,
        )


def read_answer_key(key: dict[str, Any], content: bytes) -> Iterator[Reading]:
    for line_no, place, task in numbered(key, content, "tasks", "task_id"):
        expected = object_at(task, "answer_key") or task
        yield from read_key(
            line_no,
            place,
            task.get("task_id"),
            expected.get("expected_files"),
            expected.get("expected_findings") or None,
        )


def read_key(line_no: int, place: str, task_id: Any, paths: Any, wanted: Any) -> Iterator[Reading]:
    """Recall over only some of the expected findings would be wrong, so one bad one costs all."""
    if wanted is not None:
        listed = wanted if isinstance(wanted, list) else [None]
        wanted = [{k: object_at(each).get(k) for k in ("id", "match_terms")} for each in listed]
        if fault := why_unscorable(wanted):
            yield line_no, Problem(f"{place} is unscorable: {fault}")
            wanted = None
    yield from leniently(
        events.AnswerKey,
        line_no,
        place,
        task_id=task_id,
        expected_files=paths,
        expected_findings=wanted,
    )


def why_unscorable(wanted: list[dict[str, Any]]) -> str | None:
    """Pages show problems, so this quotes nothing of the key."""
    if not wanted:
        return "it expects no findings"
    for number, each in enumerate(wanted, 1):
        if not each["match_terms"]:
            return f"expected finding {number} of {len(wanted)} has no match_terms"
        try:
            ExpectedFinding.model_validate(each)
        except ValidationError:
            return f"expected finding {number} needs an id, and match_terms that are lists of words"
    ids = {str(each["id"]) for each in wanted}
    return "two expected findings have the same id" if len(ids) < len(wanted) else None


def read_blind_map(blind_map: dict[str, Any], content: bytes) -> Iterator[Reading]:
    for line_no, place, entry in numbered(blind_map, content, "aliases", "alias"):
        names = {key: entry.get(key) for key in ("alias", "lane_id", "task_id")}
        yield from leniently(AliasAssigned, line_no, place, **names)


def read_workspaces(document: dict[str, Any], content: bytes) -> Iterator[Reading]:
    for line_no, place, lane in numbered(document, content, "results", "lane_id"):
        for repo in objects_at(lane, "repos"):
            yield from leniently(
                events.WorkspacePrepared,
                line_no,
                place,
                lane_id=lane.get("lane_id"),
                repo_id=repo.get("repo_id"),
                path=repo.get("path"),
                commit=as_text(repo.get("prepared_head_commit")),
            )
