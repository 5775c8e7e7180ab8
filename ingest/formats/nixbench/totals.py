"""What a run or a study says that its attempts add up to."""

from __future__ import annotations

from collections.abc import Collection

from ingest.agent_logs import total
from ingest.formats.nixbench.faults import is_agents
from ingest.formats.nixbench.setups import Json
from ingest.parsing import objects_at
from ingest.source import Totals


def run_totals(origin: str, summary: Json) -> Totals | None:
    """None for a run of the reference or the starter, which makes no attempts."""
    if not all(map(is_agents, objects_at(summary, "tasks"))):
        return None
    return summed(origin, total([summary], "passed", "failed"), total([summary], "score"))


def study_totals(origin: str, summary: Json, beside: Collection[str]) -> Totals | None:
    """Of the trials that have no folder. The others are checked against their own summaries."""
    trials = [each for each in objects_at(summary, "trials") if each.get("run_id") not in beside]
    is_all = all(each.get("included_in_trials", True) for each in objects_at(summary, "attempts"))
    method = None if is_all else "the mean of its whole trials"
    return summed(origin, total(trials, "task_count"), total(trials, "score"), method)


def summed(
    origin: str, count: float | None, score: float | None, method: str | None = None
) -> Totals | None:
    if not count or not float(count).is_integer():
        return None
    return Totals(origin, int(count), None if score is None else score / count, method=method)
