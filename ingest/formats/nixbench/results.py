"""Read NixBench's results, in both forms. Logs and diffs are only kept."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from ingest import events
from ingest.configurations import is_labelled
from ingest.formats.nixbench.faults import exit_code, fault, is_agents, is_rejudged
from ingest.formats.nixbench.setups import Json, Setup, first_command, own_arm
from ingest.formats.nixbench.sources import RESULT, SUMMARY
from ingest.parsing import object_at, objects_at, parse_object
from ingest.positions import numbered
from ingest.records import AttemptSeen, Document, TaskValidated
from ingest.source import Piece
from ingest.validation import Reading, leniently

RUN_ID = re.compile(r"\d{8}T\d{6}Z-[0-9a-f]{8}")


@dataclass(frozen=True)
class Lane:
    """A run, as one file tells of it."""

    run_id: str
    lane_id: str
    labels: Mapping[str, Any]
    is_summarised: bool = False


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    path, labels = PurePosixPath(piece.path), piece.labels
    is_summary = len(path.parts) == 3 and path.name == SUMMARY
    is_result = len(path.parts) == 4 and path.name == RESULT
    document = parse_object(content) if is_summary or is_result else {}
    yield 1, Document()

    if path.parts[0] == "studies":
        trials = objects_at(document, "attempts") + objects_at(document, "trials")
        runs = {str(t.get("run_id")): t for t in trials if t.get("observations")}
        for run_id in (run_id for run_id in runs if run_id not in labels["has_files"]):
            lane, observed = Lane(run_id, run_id, labels), objects_at(runs[run_id], "observations")
            yield from configured(lane, document)
            yield from attempts([(1, f"run {run_id}", item) for item in observed], lane)
    elif document:
        lane = Lane(unquote(path.parts[1]), labels["lane_id"], labels, is_summary)
        listed = [(1, "the result", document)]
        if is_summary:
            listed = list(numbered(document, content, "tasks", "task_id"))
        if any(is_agents(result) for _, _, result in listed):
            yield from configured(lane, document if is_summary else {})
        yield from attempts([item for item in listed if is_news(item[2], lane)], lane)


def is_news(result: Json, lane: Lane) -> bool:
    """A summary repeats a result that has its own file only where it judges it otherwise."""
    has_file = result.get("task_id") in lane.labels.get("has_files", ())
    return not has_file or is_rejudged(result)


def configured(lane: Lane, summary: Json) -> Iterator[Reading]:
    """A summary without metadata tells nothing in a ledger of f832083, which kept no `setup`."""
    labels, metadata = lane.labels, object_at(summary, "metadata")
    if "setup" in labels or metadata or (summary and "given" in labels):
        command = first_command(summary)
        own = own_arm(metadata, command if labels.get("has_files") else None)
        setup = Setup(**labels["setup"]) if "setup" in labels else Setup.of(own, metadata, command)
        yield from setup.of_lane(lane.lane_id, is_labelled(labels, setup.name))


def attempts(results: list[tuple[int, str, Json]], lane: Lane) -> Iterator[Reading]:
    labels = lane.labels
    if results:
        yield from leniently(events.RoundOpened, 1, "the run", design=labels["design"])
    if any(is_agents(result) for _, _, result in results):
        named = {"lane_id": lane.lane_id, "arm": labels["arm"], "model": labels.get("model")}
        yield from leniently(events.LaneAssigned, 1, "the run", **named)
    for line_no, place, result in results:
        yield from attempt(result, line_no, place, lane)


def attempt(result: Json, line_no: int, place: str, lane: Lane) -> Iterator[Reading]:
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
    reason = fault(result, lane.is_summarised)
    verdict = {
        **{key: result.get(key) for key in ("task_id", "passed", "score", "max_score")},
        "invalid_reason": "unpublished" if lane.labels.get("is_unpublished") else reason,
    }
    if not is_agents(result):
        solution = result["solution_mode"]
        yield from leniently(TaskValidated, line_no, place, solution=solution, **verdict)
        return
    yield from leniently(
        AttemptSeen,
        line_no,
        place,
        lane_id=lane.lane_id,
        task_id=task_id,
        attempt_key=f"nixbench/{run_of(result) or lane.run_id}/{task_id}",
        edition="2" if lane.is_summarised and is_rejudged(result) else "1",
        task_digest=result.get("task_digest"),
        ending="crashed" if exit_code(result) and not reason else None,
    )
    timing = {
        "lane_id": lane.lane_id,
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
    if "earlier_tries" in result:  # Our own runner wrote it.
        ending |= {key: agent.get(key) for key in ("model", "is_over_budget")}
        ending |= {"agent_command": agent.get("command"), "agent_version": agent.get("version")}
    yield from leniently(events.LaneFinished, line_no, place, task_id=task_id, **timing, **ending)
    for earlier in objects_at(result, "earlier_tries"):
        whose = {"lane_id": lane.lane_id, "task_id": task_id}
        yield from leniently(events.TrySetAside, line_no, place, **earlier | whose)


def run_of(result: Json) -> str | None:
    """The run's id in the path that it wrote to, which outlasts a renaming of its folder."""
    name = PurePosixPath(str(result.get("result_dir"))).parent.name
    return name if RUN_ID.fullmatch(name) else None
