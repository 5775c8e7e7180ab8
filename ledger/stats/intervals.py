"""From a difference and its variance to an interval and a p-value."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import exp, inf, log, sqrt

from scipy.special import stdtr, stdtrit

ALPHA = 0.05
POWER = 0.80
MOST = 1_000_000
"""No plan asks for a larger count."""
MIXTURE = 0.25
"""M6's constant g. It is fixed beforehand: tuning it on data would void the guarantee."""
NO_VARIATION = 1e-12


@dataclass(frozen=True)
class Estimate:
    difference: float
    half_width: float | None = None
    p_value: float | None = None
    why_no_interval: str | None = None

    @property
    def low(self) -> float | None:
        return None if self.half_width is None else self.difference - self.half_width

    @property
    def high(self) -> float | None:
        return None if self.half_width is None else self.difference + self.half_width

    def verdict(self, higher_is_better: bool) -> str:
        if self.half_width is None or abs(self.difference) <= self.half_width:
            return "not_resolved"
        return "better" if (self.difference > 0) == higher_is_better else "worse"


def t_quantile(dof: float, alpha: float = ALPHA) -> float:
    return float(stdtrit(dof, 1 - alpha / 2))


def anytime_quantile(dof: float, looks: int, alpha: float = ALPHA) -> float:
    """M6's stand-in for the t quantile. It is infinite while it is too early to say anything."""
    r = MIXTURE / (MIXTURE + looks)
    q = (r * alpha**2) ** (1 / (dof + 1))
    return sqrt(dof * (1 - q) / (q - r)) if q > r else inf


def one_look(difference: float, variance: float, dof: float | None, alpha: float) -> Estimate:
    if variance < NO_VARIATION or dof is None:
        return Estimate(difference, why_no_interval="no variation")
    error = sqrt(variance)
    p_value = 2 * float(stdtr(dof, -abs(difference) / error))
    return Estimate(difference, t_quantile(dof, alpha) * error, p_value)


def any_look(
    difference: float, variance: float, dof: float | None, looks: int, alpha: float
) -> Estimate:
    """M6: valid however often someone has looked, and whenever they stop."""
    if dof is not None and anytime_quantile(dof, looks, alpha) == inf:
        return Estimate(difference, why_no_interval="too early")
    if variance < NO_VARIATION or dof is None:
        return Estimate(difference, why_no_interval="no variation")
    r = MIXTURE / (MIXTURE + looks)
    z_squared = difference**2 / variance
    log_evidence = log(r) / 2 + (dof + 1) / 2 * log((dof + z_squared) / (dof + r * z_squared))
    half_width = anytime_quantile(dof, looks, alpha) * sqrt(variance)
    return Estimate(difference, half_width, min(1, exp(-log_evidence)))


def widened(
    estimate: Estimate, new_task_variance: float, task_count: float, alpha: float
) -> Estimate:
    """M2: add the doubt of drawing other tasks. It has no closed-form p-value."""
    if estimate.half_width is None:
        return estimate
    added = t_quantile(task_count - 1, alpha) ** 2 * new_task_variance
    return replace(estimate, half_width=sqrt(estimate.half_width**2 + added), p_value=None)


def smallest_count(is_enough: Callable[[int], bool], least: int = 2) -> int | None:
    counts = range(least, MOST)
    index = bisect_left(counts, True, key=is_enough)
    return counts[index] if index < len(counts) else None
