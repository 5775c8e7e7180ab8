"""M20: how many tasks or trials it takes to see an effect, if trials are independent."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import ceil, isfinite, sqrt

from scipy.special import chdtri, ndtri

from ledger.engine.session import Row
from ledger.stats import trials
from ledger.stats.contrast import Contrast
from ledger.stats.intervals import NO_VARIATION, POWER, anytime_quantile, smallest_count


def plans(contrast: Contrast, row: Row, effect: float) -> Iterator[Row]:
    """From its row of `pooled_differences`. The first plan is for the headline's scope."""
    pilot = Pilot(row, contrast.alpha, effect)
    headline = {"scope": contrast.usual_findings[0].scope}
    if pilot.task_count < 2 or pilot.per_task(1) < NO_VARIATION:
        why = "needs 2 tasks" if pilot.task_count < 2 else "no variation has been seen"
        asked = {"unit": "tasks, 1 trial each", "effect": effect, "have": pilot.task_count}
        yield asked | {"note": f"{why} to plan from"} | headline
        return

    for each in sorted({1, pilot.trial_count} if pilot.noise is not None else {1}):
        yield pilot.tasks(each) | headline
    if not contrast.is_count_fixed:
        looks = row["round_count"] + 1
        yield pilot.tasks(pilot.trial_count if pilot.noise is not None else 1, looks) | headline
    yield pilot.repeats(pilot.spread) | headline
    yield pilot.repeats(None) | {"scope": "these_tasks"}


class Pilot:
    def __init__(self, row: Row, alpha: float, effect: float) -> None:
        self.alpha, self.effect = alpha, effect
        self.task_count: int = row["task_count"]
        self.trial_count = trials_a_task(row)
        self.noise: float | None = row["trial_noise"]
        total = (row["task_variance"] or 0) * self.task_count
        self.spread: float = total if self.noise is None else max(0, row["task_spread"] or 0)
        dof = max(1, self.task_count - 1)
        if trials.has_families(row):
            # New tasks come in families like these, so each tells less than a task alone would.
            self.spread += max(0, row["family_variance"] * self.task_count - total)
            dof = row["family_dof"]
        self.caution = dof / float(chdtri(dof, POWER))
        self.reach = round(float(ndtri(1 - alpha / 2) + ndtri(POWER)) ** 2, 2)
        """The squared effect that one observation of variance 1 detects: 7.85 at 5%."""

    def per_task(self, trial_count: int) -> float:
        return self.spread + (self.noise or 0) / trial_count

    def tasks(self, trial_count: int, looks: int = 1) -> Row:
        def reach(task_count: int) -> float:
            if looks == 1:
                return self.reach / (task_count - 2) if task_count > 2 else float("inf")
            quantile = anytime_quantile(task_count - 1, looks, self.alpha)
            return float(quantile + ndtri(POWER)) ** 2 / task_count

        each = f"{trial_count} trial{'s' * (trial_count > 1)} each"
        unit = f"tasks, {each}" + (", as a further round of this study" if looks > 1 else "")
        return self.counted(
            unit, self.task_count, lambda n: reach(n) * self.per_task(trial_count), trial_count
        )

    def repeats(self, spread: float | None) -> Row:
        """With a spread between tasks, the claim is about new tasks. With none, about these."""
        unit, have = f"trials of each of these {self.task_count:,} tasks", self.trial_count
        if (noise := self.noise) is None:
            asked = {"unit": unit, "effect": self.effect, "have": have}
            return asked | {"note": "needs 2 trials of some tasks to plan from"}

        def squared(count: int) -> float:
            if spread is None:
                return self.reach * noise / (self.task_count * (count - 0.5))
            return self.reach * (spread + noise / count) / max(self.task_count - 2, NO_VARIATION)

        plan = self.counted(unit, have, squared, self.task_count, 2 if spread is None else 1)
        if plan["needed"] is None and spread is not None:
            plan["note"] = "no number of trials will do: add tasks"
        return plan

    def counted(
        self, unit: str, have: int, squared: Callable[[int], float], times: int, least: int = 2
    ) -> Row:
        """`squared` gives the square of the smallest effect that a count detects."""

        def smallest(factor: float) -> int | None:
            return smallest_count(lambda n: factor * squared(n) <= self.effect**2, least)

        needed, detectable = smallest(1), sqrt(squared(have))
        return {
            "unit": unit,
            "effect": self.effect,
            "have": have,
            "needed": needed,
            "more": needed and max(0, needed - have),
            "cautious": smallest(self.caution),
            "detectable_now": detectable if isfinite(detectable) and detectable < 1e4 else None,
            "attempts": needed and 2 * needed * times,
            "note": None if needed else "more than a million",
        }


def reruns_to_see(contrast: Contrast, distance: float) -> int | None:
    """More trials of each task in each arm, as a further round, for a claim about these tasks."""
    row = contrast.pooled
    if row is None or row["task_count"] < 2:
        return None
    have = min(row["arm_count"], row["baseline_count"]) / row["task_count"]
    floor = row["these_task_floor"]
    quantile = anytime_quantile(row["task_count"] - 1, row["round_count"] + 1, contrast.alpha)

    def is_enough(more: int) -> bool:
        share = have / (have + more)
        variance = (row["these_task_variance"] - floor) * share + floor * share**2
        return bool((quantile + ndtri(POWER)) * sqrt(variance) <= distance)

    return smallest_count(is_enough, 1) if isfinite(quantile) else None


def trials_a_task(row: Row) -> int:
    return max(1, ceil(min(row["arm_count"], row["baseline_count"]) / row["task_count"] - 0.5))
