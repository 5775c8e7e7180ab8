"""Read NixBench's results, in both forms. Logs and diffs are only kept."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from ingest import events
from ingest.formats.nixbench.folders import RESULT, SUMMARY
from ingest.parsing import as_text, object_at, objects_at, parse_object
from ingest.positions import numbered
from ingest.records import Document, TaskValidated
from ingest.source import Piece
from ingest.validation import Reading, leniently


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    path, labels = PurePosixPath(piece.path), piece.labels
    is_summary = len(path.parts) == 3 and path.name == SUMMARY
    is_result = len(path.parts) == 4 and path.name == RESULT
    document = parse_object(content) if is_summary or is_result else {}
    yield 1, Document()

    if is_result:
        yield from attempts([(1, "the result", document)], labels["lane_id"], labels)
    elif is_summary and path.parts[0] == "runs":
        listed = numbered(document, content, "tasks", "task_id")
        unseen = [item for item in listed if item[2].get("task_id") not in labels["has_files"]]
        yield from attempts(unseen, labels["lane_id"], labels)
    elif is_summary:
        trials = objects_at(document, "attempts") + objects_at(document, "trials")
        for run_id, trial in {
            str(t.get("run_id")): t for t in trials if t.get("observations")
        }.items():
            if run_id not in labels["has_files"]:
                observed = [
                    (1, f"run {run_id}", item) for item in objects_at(trial, "observations")
                ]
                yield from attempts(observed, run_id, labels)


def attempts(
    results: list[tuple[int, str, dict[str, Any]]], lane_id: str, labels: Mapping[str, Any]
) -> Iterator[Reading]:
    if results:
        yield from leniently(events.RoundOpened, 1, "the run", design=labels["design"])
    if any(result.get("solution_mode", "agent") == "agent" for _, _, result in results):
        named = {"lane_id": lane_id, "arm": labels["arm"], "model": labels.get("model")}
        yield from leniently(events.LaneAssigned, 1, "the run", **named)
    for line_no, place, result in results:
        yield from attempt(result, line_no, place, lane_id, labels)


def attempt(
    result: dict[str, Any], line_no: int, place: str, lane_id: str, labels: Mapping[str, Any]
) -> Iterator[Reading]:
    task_id, agent = result.get("task_id"), object_at(result, "agent")
    yield from leniently(
        events.TaskDefined,
        line_no,
        place,
        task_id=task_id,
        category=result.get("category"),
        difficulty=result.get("difficulty"),
        payload_digest=result.get("task_digest"),
        is_real_build=result.get("real_build"),
    )
    verdict = {
        "task_id": task_id,
        "passed": result.get("passed"),
        "score": result.get("score"),
        "max_score": result.get("max_score"),
        "invalid_reason": "unpublished" if labels.get("is_unpublished") else invalid_reason(result),
    }
    if (solution := result.get("solution_mode", "agent")) != "agent":
        yield from leniently(TaskValidated, line_no, place, solution=solution, **verdict)
        return
    timing = {
        "lane_id": lane_id,
        "timed_out": agent.get("timed_out", result.get("agent_timeout")),
        "agent_seconds": agent.get("duration_seconds", result.get("agent_duration_seconds")),
    }
    yield from leniently(
        events.CheckResult,
        line_no,
        place,
        **verdict,
        **timing,
        occurred_at=result.get("created_at"),
        **{key: result.get(key) for key in ("failure_classes", "patch_lines", "files_changed")},
    )
    ending = {"exit_code": agent.get("returncode"), "is_isolated": result.get("is_isolated")}
    yield from leniently(events.LaneFinished, line_no, place, task_id=task_id, **timing, **ending)


def invalid_reason(result: dict[str, Any]) -> str | None:
    if "measurement_status" in result:
        stated = result.get("invalid_reason") or result.get("infrastructure_events")
        return None if result["measurement_status"] == "valid" else as_text(stated) or "invalid"
    # The older form scores a broken evaluator as the agent's failure. It is not.
    check = object_at(result, "check")
    if check.get("timed_out"):
        return "evaluator-timeout"
    return None if check.get("returncode", 0) in (0, 1) else "evaluator-error"
