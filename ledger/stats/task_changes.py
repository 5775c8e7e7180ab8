"""M15: which tasks regressed, and which merely dropped by as much as chance could explain?"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import comb

from ledger.engine.session import Row
from ledger.stats.contrast import Contrast
from ledger.stats.intervals import ALPHA, NO_VARIATION

CHANGES = ("regressed", "to rerun", "improved", "rose", "unchanged")

Counts = tuple[int, int, int, int]
"""Good results and trials of one arm, and then of the other."""


@dataclass(frozen=True)
class TaskChanges:
    tasks: list[Row]
    """Rows of `task_sides`, worst first, with `name`, `difference` and `change`.

    `p_value` is one-sided, and `sharing_count` says how many tests share the error rate.
    """
    can_name: bool
    """Some task has trials enough that a total loss would be named."""


def task_changes(contrast: Contrast) -> TaskChanges:
    rows = contrast.session.rows(
        f"select * from task_sides where {contrast.is_pool} "
        "and arm_count > 0 and baseline_count > 0 and has_one_scale"
    )
    alpha, sign = (
        Fraction(str(ALPHA)) / contrast.family_size,
        1 if contrast.higher_is_better else -1,
    )
    drops = {row["task_key"]: counts(row, sign) for row in rows if row["is_all_or_nothing"]}
    rises = {key: (c, d, a, b) for key, (a, b, c, d) in drops.items()}
    sharing = {-1: tarone([*drops.values()], alpha), 1: tarone([*rises.values()], alpha)}
    namesakes = Counter(row["task_id"] for row in rows)

    for row in rows:
        row["name"] = row["task_key"] if namesakes[row["task_id"]] > 1 else row["task_id"]
        row["difference"] = row["arm_mean"] - row["baseline_mean"]
        gain = sign * row["difference"]
        way = 1 if gain > NO_VARIATION else -1
        tested = (rises if way > 0 else drops).get(row["task_key"])
        p_value = fisher(*tested) if tested else None
        is_named = p_value is not None and p_value <= alpha / sharing[way]
        row["p_value"] = None if p_value is None else float(p_value)
        row["sharing_count"] = sharing[way] * contrast.family_size
        if abs(gain) <= NO_VARIATION:
            row["change"] = "unchanged"
        elif way < 0:
            row["change"] = "regressed" if is_named else "to rerun"
        else:
            row["change"] = "improved" if is_named else "rose"

    def worst_first(row: Row) -> tuple[int, float, str]:
        return CHANGES.index(row["change"]), -round(abs(row["difference"]), 9), row["name"]

    can_name = any(fisher(0, own, other, other) <= alpha for _, own, _, other in drops.values())
    return TaskChanges(sorted(rows, key=worst_first), can_name)


def counts(row: Row, sign: int) -> Counts:
    def good(side: str) -> int:
        share = row[f"{side}_mean"] / (row["task_max"] or 1)
        return round(float(row[f"{side}_count"] * (share if sign > 0 else 1 - share)))

    return good("arm"), row["arm_count"], good("baseline"), row["baseline_count"]


@cache
def fisher(good: int, trials: int, other_good: int, other_trials: int) -> Fraction:
    """The chance that the first of two equal arms gets this few of the good results, or fewer."""
    total = good + other_good
    ways = sum(comb(trials, x) * comb(other_trials, total - x) for x in range(good + 1))
    return Fraction(ways, comb(trials + other_trials, total))


def tarone(tasks: list[Counts], alpha: Fraction) -> int:
    """A task that could not be named, however its results had fallen, costs no error rate."""
    least = []
    for good, trials, other_good, other_trials in tasks:
        fewest = max(0, good + other_good - other_trials)
        least.append(fisher(fewest, trials, good + other_good - fewest, other_trials))
    least.sort()
    return next(m for m in range(1, len(tasks) + 2) if bisect_right(least, alpha / m) <= m)
