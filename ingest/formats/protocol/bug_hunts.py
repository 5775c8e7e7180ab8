"""Read a bug-hunt round: one task, on which each lane lists what it found in one repository."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ingest import events
from ingest.formats.protocol import lane_results, plans
from ingest.parsing import as_text, objects_at
from ingest.validation import Reading, leniently

TASK = "bug_hunt"
"""The files name no task."""
ACCOUNTS = ("agent_testimony", "testimony", "notes", "commands_run", "files_inspected")
"""Any of these tells a lane that looked and found nothing from a template."""


def read_round(plan: dict[str, Any], content: bytes) -> Iterator[Reading]:
    yield from plans.read_round(plan, content)
    repo_id = as_text(plan.get("repo"))
    yield from leniently(events.TaskDefined, 1, "the round", task_id=TASK, repo_id=repo_id)
    if repo_id:
        commit = as_text(plan.get("source_commit"))
        yield from leniently(events.FixturePinned, 1, "the round", repo_id=repo_id, commit=commit)


def read_answer_key(key: dict[str, Any], _content: bytes) -> Iterator[Reading]:
    paths = [path for bug in objects_at(key, "bugs") if (path := as_text(bug.get("file")))]
    return plans.read_key(1, "the key", TASK, paths or None, key.get("bugs") or [])


def read_result(result: dict[str, Any], file_stem: str) -> Iterator[Reading]:
    lane_id = as_text(result.get("lane_id")) or file_stem
    testimony = next(filter(None, map(result.get, ACCOUNTS)), None)
    arm = result.get("instruction_mode")
    yield from lane_results.read_lane(result | {"arm": arm, "agent_testimony": testimony}, lane_id)
    yield from leniently(
        events.TaskResult,
        1,
        "the result",
        lane_id=lane_id,
        task_id=TASK,
        findings=[] if result.get("findings") is None else result["findings"],
        has_evidence=bool(result.get("findings")),
        has_notes=bool(result.get("notes")) or None,
        files_opened=lane_results.as_texts(result.get("files_inspected")),
        tests_or_commands_run=lane_results.as_texts(result.get("commands_run")),
    )
