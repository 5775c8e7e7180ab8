"""Find the faults of a lane's or a judge's result, and say how to fix each."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ingest import files
from ingest.formats.protocol.folders import JUDGE_ARM, schema_id
from ingest.parsing import as_text, object_at, objects_at, parse_object
from ingest.source import UnusableError
from ingest.validation import shown
from ledger.harness.rounds.emit import choices
from ledger.harness.rounds.expectations import Expectations
from ledger.progress import Tell, silent

STATES = ("success", "partial", "failed", "invalidated")
CLASSES = ("comparable", "partial", "excluded", "needs_review")
FINDING_MODES = ("review", "plan", "docs")
"""The answer to such a task is a list of findings, so it may be empty but not left unfilled."""
JUDGE_KEYS = {
    "primary_lane_id": "lane_id",
    "task_id": "task",
    "adjudicated_final_state": "final_state",
    "adjudicated_scores": "scores",
    "comparability_class": "comparability",
}
"""The keys of an adjudication, each with the one that judges tend to write instead."""


def is_count(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 10**15 and value == int(value)


TYPES: dict[str, tuple[Callable[[Any], bool], tuple[str, ...]]] = {
    "a list": (
        lambda value: isinstance(value, list),
        ("files_opened", "correct_files", "tests_or_commands_run", "evidence", "event_refs"),
    ),
    "true or false": (
        lambda value: isinstance(value, bool),
        ("code_changed", "requires_code_change"),
    ),
    "a whole number of 0 or more, or null": (
        is_count,
        (
            "false_start_count",
            "search_iterations",
            "time_to_good_context_ms",
            "time_to_full_proof_ms",
        ),
    ),
}


@dataclass(frozen=True)
class Fault:
    where: str
    problem: str
    fix: str

    def __str__(self) -> str:
        return f"{self.where} {self.problem}. {self.fix}"


Faults = Iterator[Fault]


def check_result(path: Path, tell: Tell = silent) -> list[Fault]:
    expected = Expectations(path)
    if path.is_file() and not expected.has_round:
        tell(f"{path} is in no round folder, so its ids, tasks and event_refs were not checked.")
    try:
        result = parse_object(files.read_document(path))
    except UnusableError as error:
        return [Fault("the file", str(error), "Save one JSON object in the shape of the template.")]
    lane_id = path.stem if path.stem in expected.arms else str(result.get("lane_id") or path.stem)
    if lane_id in expected.arms:
        is_judge = expected.arms[lane_id] == JUDGE_ARM
    else:
        is_judge = result.get("arm") == JUDGE_ARM or bool(result.get("adjudications"))
        is_judge = is_judge or bool(expected.packet and not expected.plan)
    body = judge_faults(result, expected) if is_judge else lane_faults(result, lane_id, expected)
    return [*identity_faults(result, lane_id, expected), *body]


def identity_faults(result: dict[str, Any], lane_id: str, expected: Expectations) -> Faults:
    wanted = {
        "schema": schema_id("lane-result"),
        "round_id": expected.round_id,
        "lane_id": lane_id,
        "arm": expected.arms.get(lane_id),
    }
    for key, value in wanted.items():
        if value and result.get(key) != value:
            yield Fault(key, found(result.get(key)), f'Set it to "{value}".')
    if expected.arms:
        yield from choice_faults("lane_id", lane_id, expected.arms)


def lane_faults(result: dict[str, Any], lane_id: str, expected: Expectations) -> Faults:
    yield from list_faults(result, "task_results", "Give one object for each task.")
    tasks = objects_at(result, "task_results")
    is_filled = any(task.get("evidence") or has_points(task.get("scores")) for task in tasks)
    if tasks and not is_filled and not result.get("agent_testimony"):
        fix = "Write agent_testimony, and each task's final_state, scores and evidence."
        yield Fault("the file", "is still the template", fix)
    seen: set[str] = set()
    for where, task in placed(result, "task_results"):
        task_id = str(task.get("task_id"))
        if expected.task_ids:
            yield from choice_faults(f"{where}.task_id", task.get("task_id"), expected.task_ids)
        elif not task.get("task_id"):
            yield Fault(f"{where}.task_id", "is missing", "Name the task.")
        if task_id in seen:
            yield Fault(where, f"repeats the task {task_id}", "Keep one of the two.")
        seen.add(task_id)
        yield from choice_faults(f"{where}.final_state", task.get("final_state"), STATES)
        yield from score_faults(f"{where}.scores", task.get("scores"), expected.dimensions)
        yield from type_faults(where, task)
        if is_filled or result.get("agent_testimony"):
            yield from finding_faults(f"{where}.findings", task)
        yield from reference_faults(f"{where}.event_refs", task, lane_id, expected)
    for task_id in expected.task_ids:
        if tasks and task_id not in seen:
            fix = 'Add it, with the final_state "failed" if you did not get to it.'
            yield Fault("task_results", f"lacks the task {task_id}", fix)


def judge_faults(result: dict[str, Any], expected: Expectations) -> Faults:
    fix = "Copy adjudication_templates from judge-input.json here, and fill in each."
    yield from list_faults(result, "adjudications", fix)
    cells = expected.cells()
    seen = set()
    for where, verdict in placed(result, "adjudications"):
        yield from verdict_faults(where, verdict, expected.dimensions)
        cell = []
        for index, key in enumerate(("primary_lane_id", "task_id")):
            known = dict.fromkeys(names[index] for names in cells)
            cell.append(expected.unblinded(str(verdict.get(key))))
            if known and key in verdict and cell[-1] not in map(expected.unblinded, known):
                yield from choice_faults(f"{where}.{key}", verdict[key], known)
        if tuple(cell) in seen and "primary_lane_id" in verdict:
            yield Fault(where, "repeats a lane and task", "Keep one of the two.")
        seen.add(tuple(cell))
    missing: dict[str, list[str]] = {}
    for lane_id, task_id in cells:
        if seen and (expected.unblinded(lane_id), expected.unblinded(task_id)) not in seen:
            missing.setdefault(lane_id, []).append(task_id)
    for lane_id, task_ids in missing.items():
        yield Fault("adjudications", f"lacks {lane_id} on {', '.join(task_ids)}", fix)


def verdict_faults(where: str, verdict: dict[str, Any], dimensions: dict[str, Any]) -> Faults:
    state, scores = verdict.get("adjudicated_final_state"), verdict.get("adjudicated_scores")
    comparability = verdict.get("comparability_class")
    if absent := [key for key in JUDGE_KEYS if key not in verdict]:
        for key in absent:
            instead = JUDGE_KEYS[key]
            fix = f"Rename {instead} to {key}." if instead in verdict else "Add it."
            yield Fault(f"{where}.{key}", "is missing", fix)
    elif not state and comparability == "needs_review" and not has_points(scores):
        fix = "Set adjudicated_final_state, adjudicated_scores and comparability_class."
        yield Fault(where, "is still the template", fix)
    else:
        yield from choice_faults(f"{where}.adjudicated_final_state", state, STATES)
        yield from score_faults(f"{where}.adjudicated_scores", scores, dimensions)
        yield from choice_faults(f"{where}.comparability_class", comparability, CLASSES)
        if comparability == "excluded" and not verdict.get("exclusion_reason"):
            yield Fault(f"{where}.exclusion_reason", "is empty", "Say why the task is excluded.")


def score_faults(where: str, scores: Any, dimensions: dict[str, Any]) -> Faults:
    if not isinstance(scores, dict):
        yield Fault(where, found(scores), f"Give an object with the keys {', '.join(dimensions)}.")
        return
    for name, most in dimensions.items():
        if not (is_count(points := scores.get(name)) and points <= most):
            yield Fault(f"{where}.{name}", found(points), f"Give a whole number from 0 to {most}.")
    for name in scores:
        if name not in dimensions:
            yield Fault(
                f"{where}.{name}", "is no dimension of the round", choices(name, dimensions)
            )


def type_faults(where: str, task: dict[str, Any]) -> Faults:
    for wanted, (fits, keys) in TYPES.items():
        for key in keys:
            if task.get(key) is not None and not fits(task[key]):
                yield Fault(f"{where}.{key}", found(task[key]), f"Make it {wanted}.")


def finding_faults(where: str, task: dict[str, Any]) -> Faults:
    findings = task.get("findings")
    fix = "List each finding as a text of its own, or give [] if there are none."
    if isinstance(findings, list):
        for index, finding in enumerate(findings):
            if not (isinstance(finding, str | dict) and has_words(finding)):
                yield Fault(f"{where}[{index}]", found(finding), "Say what you found, or drop it.")
    elif findings is not None:
        yield Fault(where, found(findings), fix)
    elif "findings" in task and task.get("mode") in FINDING_MODES:
        yield Fault(where, "is still null", fix)


def has_words(finding: str | dict[str, Any]) -> bool:
    return any(finding.values()) if isinstance(finding, dict) else bool(finding.strip())


def reference_faults(
    where: str, task: dict[str, Any], lane_id: str, expected: Expectations
) -> Faults:
    references = task.get("event_refs")
    if expected.has_round and isinstance(references, list):
        for index, reference in enumerate(references):
            if not expected.has_event(lane_id, (as_text(reference) or "").strip()):
                problem = f"{found(reference)}, which is no event in the stream"
                yield Fault(f"{where}[{index}]", problem, "Cite an id that `emit` printed.")


def list_faults(result: dict[str, Any], key: str, fix: str) -> Faults:
    items = result.get(key)
    if not (items and isinstance(items, list)):
        yield Fault(key, f"{found(items)}; expected a list of objects", fix)
        return
    for index, item in enumerate(items):
        if not isinstance(item, dict):
            yield Fault(f"{key}[{index}]", f"{found(item)}; expected an object", fix)


def choice_faults(where: str, value: Any, known: Collection[str]) -> Faults:
    if not (isinstance(value, str) and value in known):
        yield Fault(where, found(value), choices(as_text(value) or "", known))


def placed(result: dict[str, Any], key: str) -> Iterator[tuple[str, dict[str, Any]]]:
    items = result.get(key)
    for index, item in enumerate(items if isinstance(items, list) else ()):
        if isinstance(item, dict):
            yield f"{key}[{index}]", item


def has_points(scores: Any) -> bool:
    return any(object_at(scores).values())


def found(value: Any) -> str:
    return "is missing" if value is None else f"is {shown(value)}"
