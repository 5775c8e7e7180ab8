"""The interval of the difference between two arms on a single task, from a row of `task_sides`."""

from __future__ import annotations

from math import hypot, inf, sqrt

from scipy.special import betaincinv

from ledger.engine.session import Row
from ledger.stats.intervals import t_quantile


def on_one_task(side: Row, alpha: float) -> tuple[float, float] | None:
    """Newcombe's sum of two Clopper-Pearson intervals. A check's partial mark is part of a pass."""
    top = side["task_max"]
    if not (top and side["flag_range"]) or side["lowest"] < 0 or side["highest"] > top:
        return of_measures(side, alpha)
    ours, theirs = side["arm_mean"] / top, side["baseline_mean"] / top
    down, up = reach(ours, side["arm_count"], alpha)
    their_down, their_up = reach(theirs, side["baseline_count"], alpha)
    gap = ours - theirs
    return top * (gap - hypot(down, their_up)), top * (gap + hypot(up, their_down))


def of_measures(side: Row, alpha: float) -> tuple[float, float] | None:
    """Student's t, at the smaller arm's count. Equal values by chance must not make it sure."""
    counts = {key: side[f"{key}_count"] for key in ("arm", "baseline")}
    if min(counts.values()) < 2:
        return None
    span, gap = side["highest"] - side["lowest"], side["arm_mean"] - side["baseline_mean"]
    variance = sum(max(side[f"{key}_variance"] / n, (span / n) ** 2) for key, n in counts.items())
    half = t_quantile(min(counts.values()) - 1, alpha) * sqrt(variance)
    top = side["task_max"] or inf
    return max(gap - half, min(gap, -top)), min(gap + half, max(gap, top))


def reach(rate: float, count: int, alpha: float) -> tuple[float, float]:
    """How far the exact interval of a rate extends below it, and above."""

    def below(share: float) -> float:
        hits = share * count
        return share - float(betaincinv(hits, count - hits + 1, alpha / 2)) if hits > 0 else 0

    return below(rate), below(1 - rate)
