"""The interval of an arm's own mean. Whether two of them overlap says little: ranks use pairs."""

from __future__ import annotations

from math import sqrt

from ledger.engine.session import Row
from ledger.stats import trials
from ledger.stats.intervals import ALPHA, NO_VARIATION, one_look, t_quantile

Bounds = tuple[float, float] | tuple[None, None]


def of_trials(row: Row, top: float | None) -> Bounds:
    """M13, from the row of `pooled_differences` in which the arm is set against 0."""
    if row["task_count"] < 2:
        return None, None
    spreads = [(row["task_variance"], row["task_count"] - 1, row["task_count"])]
    if trials.has_families(row):
        spreads.append((row["family_variance"], row["family_dof"], row["family_count"]))
    mean, found = row["arm_mean"], []
    for variance, dof, fewest in spreads:
        if top and row["flag_range"] and 0 <= mean <= top:
            # Repeated trials are worth more than one a task, and less than as many new tasks.
            worth = mean * (top - mean) / variance if variance > NO_VARIATION else fewest
            low, high = wilson(mean / top, min(max(worth, fewest), row["arm_count"]), dof)
            found.append((low * top, high * top))
        elif width := one_look(mean, variance, dof, ALPHA).half_width:
            found.append((mean - width, mean + width))
    return max(found, key=lambda bounds: bounds[1] - bounds[0]) if found else (None, None)


def of_lanes(row: Row, spread: Row) -> Bounds:
    """With the arm's row of `lane_spreads`. Passes never get zero width, as in M1."""
    if spread["unit_count"] < 2:
        return None, None
    variance = max(spread["mean_variance"], (row["flag_range"] / row["arm_count"]) ** 2)
    mean = row["arm_mean"]
    width = one_look(mean, variance, spread["unit_count"] - 1, ALPHA).half_width
    return (mean - width, mean + width) if width else (None, None)


def wilson(share: float, count: float, dof: float) -> tuple[float, float]:
    pull = t_quantile(dof) ** 2 / count
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return max(0, round(low, 14)), min(1, round(high, 14))
