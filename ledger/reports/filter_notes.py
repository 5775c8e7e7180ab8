"""Say which filters are in force, and which figures cannot follow them."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from ledger.reports.page import Bullets, Page
from ledger.stats.filtering import Filtered

OPTIONS = {
    "arms": "--arm",
    "rounds": "--round",
    "tags": "--tag",
    "repos": "--repo",
    "tasks": "--task",
    "without_tasks": "--without-task",
    "modes": "--mode",
    "categories": "--category",
    "difficulties": "--difficulty",
    "models": "--model",
    "real_builds": "--real-builds",
    "errors": "--errors",
}
EVENTS = "Counts of events are each lane's over all of its tasks, not only the chosen ones."
ROUND = (
    "The filters do not apply to whether the round is complete and comparable, to its counts of "
    "results and adjudications handed in, or to its corrections and problems."
)
PAGE = (
    "Fairness flags are raised on the chosen attempts. Other flags come from the audit of whole "
    "rounds, less those that name another lane or task. Corrections and problems are those of "
    "whole rounds."
)


def options(filters: Mapping[str, Any]) -> list[str]:
    """As words of a command."""
    return [
        word
        for name, given in filters.items()
        for value in ([given] if isinstance(given, str) else given)
        for word in (OPTIONS[name], value)
    ]


def in_force(filters: Mapping[str, Any]) -> str | None:
    return f"Filters: {shlex.join(options(filters))}" if filters else None


def section(filters: Mapping[str, Any], notes: Sequence[str]) -> Page:
    if (opening := in_force(filters)) is None:
        return []
    return [opening, Bullets(notes)] if notes else [opening]


def of_events(chosen: Filtered, has_events: bool) -> list[str]:
    return [EVENTS] if chosen.is_by_task and has_events else []


def of_round(chosen: Filtered) -> list[str]:
    return [ROUND] if chosen.is_narrowed else []


def of_page(chosen: Filtered, kept_arm: str | None) -> list[str]:
    shown = chosen.session.values("arm", f"lanes where {chosen.in_lanes}") if kept_arm else []
    baseline = [f"--arm keeps the baseline, {kept_arm}, too."] if kept_arm in shown else []
    return [*baseline, PAGE] if chosen.is_narrowed else []
