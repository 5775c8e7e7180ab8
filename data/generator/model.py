"""The truth behind a round: how well each lane did each task.

A judged score is a sum of normal terms, rounded and clipped to 0..24. Every term is drawn afresh
in each round, so the expected difference between the arms is `TOOL_EFFECT`.
"""

from collections.abc import Collection
from dataclasses import dataclass
from random import Random

from data.generator.battery import Task
from data.generator.flaws import Flaw
from data.generator.plan import (
    CONTROL_1,
    CONTROL_2,
    CONTROL_3,
    DIMENSIONS,
    PRIMARY_LANES,
    TOOL_1,
    TOOL_2,
    TOOL_3,
    WITH_TOOL,
    WITHOUT_TOOL,
    Lane,
)

BASELINE_SCORE = 19.0
TOOL_EFFECT = 1.0
EFFECT_SD, LANE_SD, TASK_SD, ARM_BY_TASK_SD, NOISE_SD = 0.3, 0.8, 0.5, 0.3, 0.7
DIMENSION_MAX = 4
MAX_SCORE = DIMENSION_MAX * len(DIMENSIONS)
SUCCESS_SCORE = 18
SELF_GENEROSITY = (-1, 0, 0, 0, 1, 1, 1, 2)
DECOY_CHANCE = {WITH_TOOL: 0.2, WITHOUT_TOOL: 0.35}
FALSE_START_CHANCE = 0.6
"""That an opened decoy is also followed up, and has to be backed out of."""


@dataclass
class Attempt:
    """One lane's work on one task, and both verdicts on it."""

    lane: Lane
    task: Task
    self_scores: dict[str, int]
    judged_scores: dict[str, int]
    self_state: str
    judged_state: str
    found_files: list[str]
    irrelevant_files: list[str]
    false_starts: list[str]
    uses_tool: bool
    tests_pass: bool = True
    exclusion_reason: str = ""
    judge_note: str = ""


def draw_attempts(rng: Random, tasks: Collection[Task]) -> list[Attempt]:
    """Draw an attempt for each primary lane and task, in that order."""
    effect = {WITH_TOOL: rng.gauss(TOOL_EFFECT, EFFECT_SD), WITHOUT_TOOL: 0.0}
    ease = {task: rng.gauss(0, TASK_SD) for task in tasks}
    fit = {(arm, task): rng.gauss(0, ARM_BY_TASK_SD) for arm in effect for task in tasks}
    attempts = []
    for lane in PRIMARY_LANES:
        lane_mean = BASELINE_SCORE + effect[lane.arm] + rng.gauss(0, LANE_SD)
        for task in tasks:
            score = round(rng.gauss(lane_mean + ease[task] + fit[lane.arm, task], NOISE_SD))
            attempts.append(_attempt(rng, lane, task, score))
    return attempts


def _attempt(rng: Random, lane: Lane, task: Task, score: int) -> Attempt:
    # Both scorers take points off in the same order, so they differ only in where they stop.
    deductions = rng.sample(DIMENSIONS * 2, len(DIMENSIONS) * 2)
    deductions += DIMENSIONS * (DIMENSION_MAX - 2)
    state = "success" if score >= SUCCESS_SCORE else "partial"
    decoys = [path for path in task.repo.decoys if rng.random() < DECOY_CHANCE[lane.arm]]
    return Attempt(
        lane,
        task,
        self_scores=_by_dimension(score + rng.choice(SELF_GENEROSITY), deductions),
        judged_scores=_by_dimension(score, deductions),
        self_state=state,
        judged_state=state,
        found_files=list(task.key_files),
        irrelevant_files=decoys,
        false_starts=[path for path in decoys if rng.random() < FALSE_START_CHANCE],
        uses_tool=lane.arm == WITH_TOOL,
    )


def _by_dimension(score: int, deductions: list[str]) -> dict[str, int]:
    lost = deductions[: max(0, MAX_SCORE - score)]
    return {dimension: DIMENSION_MAX - lost.count(dimension) for dimension in DIMENSIONS}


def add_mishaps(attempts: list[Attempt], flaws: Collection[Flaw]) -> None:
    """Change what happened. Each flaw falls on a lane of its own, so any of them combine."""

    def attempt_of(lane: Lane, *, prefer_patch: bool = False) -> Attempt:
        own = (attempt for attempt in attempts if attempt.lane == lane)
        return max(own, key=lambda attempt: attempt.task.is_patch == prefer_patch)

    if Flaw.CONTROL_USES_TOOL in flaws:
        attempt_of(CONTROL_2).uses_tool = True
    if Flaw.MISSED_KEY_FILE in flaws:
        attempt_of(CONTROL_1).found_files.pop()
    if Flaw.EXCLUDED_TASK in flaws:
        attempt_of(TOOL_2).exclusion_reason = "The tool's index was built from another checkout."
    if Flaw.JUDGE_CHANGES_STATE in flaws:
        attempt = attempt_of(TOOL_1)
        attempt.self_state, attempt.judged_state = "success", "partial"
        attempt.judge_note = "Names the right files, but never shows how they connect."
    if Flaw.UNTESTED_PATCH in flaws:
        attempt = attempt_of(TOOL_3, prefer_patch=True)
        attempt.self_state = attempt.judged_state = "success"
        attempt.tests_pass = False
    if Flaw.INVALIDATED_TASK in flaws:
        attempt = attempt_of(CONTROL_3)
        attempt.self_state = attempt.judged_state = "invalidated"
        attempt.self_scores = attempt.judged_scores = dict.fromkeys(DIMENSIONS, 0)
        attempt.exclusion_reason = "The workspace differed from those of the other lanes."
