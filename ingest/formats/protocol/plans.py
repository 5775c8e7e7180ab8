"""Read what the operator set up: the round file, answer key, lock, workspaces and blind map."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from ingest import events
from ingest.formats.protocol.folders import schema_id
from ingest.parsing import as_text, object_at, objects_at
from ingest.positions import numbered
from ingest.records import AliasAssigned
from ingest.validation import Reading, leniently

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
        yield from leniently(
            events.AnswerKey,
            line_no,
            place,
            task_id=task.get("task_id"),
            expected_files=(object_at(task, "answer_key") or task).get("expected_files"),
        )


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
