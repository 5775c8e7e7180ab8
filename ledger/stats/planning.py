"""M7: how many lanes or rounds it takes to see an effect of a chosen size, four times in five."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import isfinite, sqrt

from scipy.special import chdtri, stdtrit

from ledger.engine.session import Row
from ledger.errors import UsageError
from ledger.stats import trial_plans
from ledger.stats.comparison import Comparison
from ledger.stats.contrast import Contrast
from ledger.stats.intervals import (
    MOST,
    NO_VARIATION,
    POWER,
    anytime_quantile,
    smallest_count,
    t_quantile,
)

ROUNDS_TO_TRUST = 4
COUNTS = ("have", "needed", "more", "cautious")
COLUMNS = ("unit", "effect", *COUNTS, "detectable_now", "note", "scope", "attempts")

Reach = Callable[[int], float]
"""The smallest effect that a count detects, in standard deviations."""


def plan(comparison: Comparison, effect: float) -> list[Row]:
    if not (isfinite(effect) and effect > 0):
        raise UsageError("--effect must be above 0: the smallest difference that would matter.")
    return [
        contrast.names | dict.fromkeys(COLUMNS) | row
        for contrast in comparison.contrasts
        for row in plans(contrast, effect)
    ]


def plans(contrast: Contrast, effect: float) -> Iterator[Row]:
    if contrast.pooled:
        return trial_plans.plans(contrast, contrast.pooled, effect)
    return lane_plans(contrast, effect)


def lane_plans(contrast: Contrast, effect: float) -> Iterator[Row]:
    last, alpha = contrast.running[-1], contrast.alpha
    rounds = last["look"]

    def by_lanes(n: int) -> float:
        return (t_quantile(2 * n - 2, alpha) + power_quantile(2 * n - 2)) * sqrt(2 / n)

    def by_rounds(k: int) -> float:
        return (t_quantile(k - 1, alpha) + power_quantile(k - 1)) / sqrt(k)

    def by_looks(k: int) -> float:
        return (anytime_quantile(k - 1, k, alpha) + power_quantile(k - 1)) / sqrt(k)

    lanes = min(contrast.rounds[-1]["arm_lanes"], contrast.rounds[-1]["baseline_lanes"])
    yield count_needed(
        "lanes per arm, in one round",
        by_lanes,
        effect,
        lanes,
        last["lane_variance"],
        last["lane_dof"],
    )
    if rounds >= ROUNDS_TO_TRUST or not last["measured_count"]:
        spread = (last["round_variance"], rounds - 1)
    else:
        spread = (last["measured_variance"] * last["measured_count"], last["measured_dof"])
    note = None if rounds >= ROUNDS_TO_TRUST else "optimistic: too few rounds to know how they vary"
    for unit, reach in (
        ("rounds, looking after each", by_looks),
        ("rounds, fixed beforehand", by_rounds),
    ):
        yield count_needed(unit, reach, effect, rounds, *spread, note)


def count_needed(
    unit: str,
    reach: Reach,
    effect: float,
    have: int,
    variance: float | None,
    dof: float | None,
    note: str | None = None,
) -> Row:
    row: Row = {"unit": unit, "effect": effect, "have": have}
    if variance is None:
        return row | {"note": "needs 2 lanes in each arm to plan from"}
    if not dof or variance < NO_VARIATION:
        return row | {"note": "no variation has been seen to plan from"}

    def smallest(deviation: float) -> int | None:
        return smallest_count(lambda count: reach(count) * deviation <= effect)

    deviation = sqrt(variance)
    needed = smallest(deviation)
    detectable = reach(have) * deviation if have > 1 else None
    return row | {
        "needed": needed,
        "more": needed and max(0, needed - have),
        "cautious": smallest(deviation * sqrt(dof / chdtri(dof, POWER))),
        "detectable_now": detectable if detectable and isfinite(detectable) else None,
        "note": note if needed else f"more than {MOST:,}",
    }


def power_quantile(dof: float) -> float:
    return float(stdtrit(dof, POWER))
