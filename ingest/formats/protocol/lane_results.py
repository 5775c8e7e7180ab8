"""Read a lane result: an agent's own account of its tasks, or a judge's adjudications."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ingest import events
from ingest.formats.protocol.plans import DIMENSION_MAX
from ingest.parsing import as_text
from ingest.positions import numbered
from ingest.validation import Problem, Reading, leniently

TEXTS = ("final_state", "mode", "repo_id", "claim_overreach", "primary_failure_class")
LISTS = ("files_opened", "correct_files", "tests_or_commands_run", "event_refs")
AS_WRITTEN = (
    "task_id",
    "findings",
    "requires_code_change",
    "code_changed",
    "false_start_count",
    "search_iterations",
    "time_to_good_context_ms",
    "time_to_full_proof_ms",
)


def read_lane(result: dict[str, Any], lane_id: str) -> Iterator[Reading]:
    return leniently(
        events.LaneReported,
        1,
        "the result",
        lane_id=lane_id,
        has_testimony=bool((as_text(result.get("agent_testimony")) or "").strip()),
        **{key: as_text(result.get(key)) for key in ("arm", "model", "started_at", "finished_at")},
    )


def read_result(result: dict[str, Any], content: bytes, file_stem: str) -> Iterator[Reading]:
    lane_id = as_text(result.get("lane_id")) or file_stem
    yield from read_lane(result, lane_id)
    for key in ("task_results", "adjudications"):
        if not isinstance(result.get(key) or [], list):
            yield 1, Problem(f"has {key} that is not a list")
    for line_no, place, task in numbered(result, content, "task_results", "task_id"):
        yield from leniently(
            events.TaskResult,
            line_no,
            place,
            lane_id=lane_id,
            scores=without_nulls(task.get("scores")),
            dimension_max=DIMENSION_MAX,
            has_evidence=bool(task.get("evidence")),
            has_notes=bool(task.get("notes") or task.get("patch_summary")) or None,
            **{key: task.get(key) for key in AS_WRITTEN},
            **{key: as_text(task.get(key)) for key in TEXTS},
            **{key: as_texts(task.get(key)) for key in LISTS},
        )
    for line_no, place, verdict in numbered(result, content, "adjudications", "task_id"):
        if "primary_lane_id" not in verdict:
            yield line_no, Problem(f"{place} lacks primary_lane_id")
            continue
        if not verdict.keys() & {"adjudicated_scores", "adjudicated_final_state"}:
            yield line_no, Problem(f"{place} lacks adjudicated_scores and adjudicated_final_state")
            continue
        yield from leniently(
            events.Adjudication,
            line_no,
            place,
            judge_id=lane_id,
            run_id=as_text(verdict.get("run_id")),
            lane_id=verdict["primary_lane_id"],
            task_id=verdict.get("task_id"),
            final_state=as_text(verdict.get("adjudicated_final_state")),
            scores=without_nulls(verdict.get("adjudicated_scores")),
            dimension_max=DIMENSION_MAX,
            comparability_class=as_text(verdict.get("comparability_class")),
            exclusion_reason=as_text(verdict.get("exclusion_reason")),
        )


def without_nulls(scores: Any) -> Any:
    if not isinstance(scores, dict):
        return scores
    return {dimension: points for dimension, points in scores.items() if points is not None}


def as_texts(value: Any) -> Any:
    """A list of texts. Its items may be objects, and one item may stand for the list."""
    if isinstance(value, str):
        return [value] if value else []
    return [as_text(item) or "" for item in value] if isinstance(value, list) else value
