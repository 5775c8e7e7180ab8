"""Turn an evaluator's exit and score file into a score and a verdict."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ledger.harness.execution.checks import Checked
from ledger.harness.execution.verdict import PROCESS_ERROR, Run
from ledger.harness.tasks import score_file
from ledger.harness.tasks.metadata import Metadata

NIX_ERRORS = {
    "syntax": r"syntax error",
    "missing-attr": r"attribute '.*' missing",
    "impurity": r".*(in (pure|restricted) (eval|evaluation) mode|in restricted mode)",
    "evaluation": r"infinite recursion|undefined variable|cannot coerce|value is .* was expected",
}


@dataclass(frozen=True)
class Score:
    points: float
    detail: dict[str, Any] | None = None
    is_valid: bool = True


def read_score(path: Path, task: Metadata, is_pass: bool) -> Score:
    if not task.criteria and not os.path.lexists(path):
        return Score(task.max_score if is_pass else 0.0)
    try:
        payload = score_file.parse(path)
        if task.criteria:
            return score_of_criteria(payload, task)
        points = float(min(max(score_file.number_in(payload), 0), task.max_score))
        return Score(points, payload if isinstance(payload, dict) else {"format": "json-number"})
    except (OSError, ValueError) as error:
        return Score(0.0, {"format": "invalid", "error": str(error)}, is_valid=False)


def score_of_criteria(payload: Any, task: Metadata) -> Score:
    met = score_file.criteria_in(payload, [criterion.id for criterion in task.criteria])
    failed = [criterion for criterion in task.criteria if not met[criterion.id]]
    detail = {
        "format": "criteria-v2",
        "schema_version": 2,
        "criteria": met,
        "failed_criteria": [criterion.id for criterion in failed],
        "failure_classes": sorted({criterion.failure_class for criterion in failed}),
        "required_passed": not any(criterion.required for criterion in failed),
        "notes": [note[:1000] for note in payload.get("notes", [])[:50]],
        "criterion_points": {c.id: c.points for c in task.criteria},
        "criterion_failure_classes": {c.id: c.failure_class for c in task.criteria},
        "required_criteria": [c.id for c in task.criteria if c.required],
    }
    points = sum((c.points for c in task.criteria if met[c.id]), 0.0) if failed else task.max_score
    return Score(points, detail)


def grade(
    task: Metadata, agent: Run | None, checked: Checked, path: Path, log: Path, escaped: bool
) -> dict[str, Any]:
    """The keys of `result.json` that hold the verdict. `path` is the score file."""
    was_stopped = bool(agent and agent.was_stopped)
    score = read_score(path, task, checked.accepted and not was_stopped)
    rubric = score.detail if task.criteria and score.is_valid and score.detail else {}
    error = agent and agent.error(has_worked=checked.accepted)
    faults = {
        "workspace-escape": task.criteria and escaped,
        checked.invalid_reason: checked.invalid_reason,
        "invalid-score-payload": not score.is_valid,
        "exit-criteria-disagreement": rubric and rubric["required_passed"] != checked.accepted,
        PROCESS_ERROR: task.criteria and agent and agent.process.exit_code and not was_stopped,
    }
    reason = error or next((reason for reason, applies in faults.items() if applies), None)
    outcome = "pass" if checked.accepted and not was_stopped else "fail"
    outcome = "agent-timeout" if agent and agent.process.timed_out else outcome
    classes = rubric["failure_classes"] if rubric else classes_in(log, outcome)
    return {
        "passed": not reason and outcome == "pass",
        "score": score.points,
        "max_score": task.max_score,
        "score_valid": score.is_valid,
        "score_detail": score.detail,
        "scoring_schema": "criteria-v2" if task.criteria else "legacy-binary",
        "criteria": rubric.get("criteria", {}),
        "measurement_status": "invalid" if reason else "valid",
        "task_outcome": None if reason else outcome,
        "invalid_reason": reason,
        "failure_classes": [] if reason else classes,
        "infrastructure_events": [reason] if reason else [],
    }


def classes_in(log: Path, outcome: str) -> list[str]:
    """Only what Nix's own errors make plain. A failed assertion could mean anything."""
    if outcome != "fail":
        return ["timeout"] if outcome == "agent-timeout" else []
    with log.open(errors="replace") as lines:
        text = re.sub(r"\x1b\[[\d;]*m", "", lines.read(score_file.MAX_BYTES))
    return [
        name for name, sign in NIX_ERRORS.items() if re.search(rf"(?m)^ *error: ({sign})", text)
    ]
