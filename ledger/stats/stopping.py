"""The rules by which a study stops: M6 for rounds of lanes, and M19 for sweeps of trials."""

from __future__ import annotations

from math import sqrt

from scipy.special import ndtr, ndtri

from ledger.engine.session import Row
from ledger.stats.intervals import NO_VARIATION, Estimate, t_quantile

BOUNDARY = 1.12
"""Wang and Tsiatis's constant over the quantile of a single look. It holds for up to 10 looks."""
UNSEEN = 3
"""What never happened in n tries may still happen about 3 times in n, at 95%."""


def after_each_sweep(row: Row, scope: str, most: int, alpha: float) -> Estimate:
    """M19, from a row of `sweep_looks`. `most` is the number of sweeps that was fixed first."""
    difference, variance, dof = row["difference"], sweep_variance(row, scope), sweep_dof(row, scope)
    if variance is None or not dof:
        why = "needs 2 tasks" if scope == "new_tasks" else "too early"
        return Estimate(difference, why_no_interval=why)
    if variance < NO_VARIATION:
        return Estimate(difference, why_no_interval="no variation")
    widening = BOUNDARY * (most / row["look"]) ** 0.25
    if row["flag_range"]:
        quantile = widening * t_quantile(dof, alpha)
    else:
        # With no range to bound the variance, t's long tails would be crossed too often. So this
        # look gets the error rate that it would have if the variance were known.
        quantile = t_quantile(dof, 2 * float(ndtr(widening * ndtri(alpha / 2))))
    return Estimate(difference, quantile * sqrt(variance))


def is_futile(row: Row, scope: str, most: int) -> bool:
    """From half way, a small difference is unlikely to be resolved by the sweeps that are left."""
    share, variance = row["look"] / most, sweep_variance(row, scope)
    if variance is None or not 0.5 <= share < 1:
        return False
    return bool(abs(row["difference"]) <= (2 * share - 0.5) * sqrt(variance))


def is_fragile(estimate: Estimate, value_count: int, top: float | None) -> bool:
    """A verdict that could be owed to rare failures which have not been seen yet."""
    is_resolved = estimate.verdict(True) != "not_resolved"
    return is_resolved and abs(estimate.difference) < UNSEEN * (top or 0) / value_count


def sweep_variance(row: Row, scope: str) -> float | None:
    variance: float | None = row[f"{'new' if scope == 'new_tasks' else 'these'}_task_variance"]
    return variance


def sweep_dof(row: Row, scope: str) -> float:
    if scope == "new_tasks":
        return float(row["task_count"] - 1)
    # However few the tasks, each one's variance rests on its own sweeps.
    dof = float(max(row["task_count"], row["fewest_sweeps"]) - 1)
    return dof if row["flag_range"] else min(dof, row["spread_dof"] or dof)
