"""M17: is an arm no worse than the baseline by more than a margin?"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import isfinite

from ledger.errors import UsageError
from ledger.stats import planning, trial_plans, trials
from ledger.stats.comparison import Comparison
from ledger.stats.contrast import Contrast
from ledger.stats.intervals import Estimate
from ledger.stats.methods import Finding
from queries.literals import literal, one_of


@dataclass(frozen=True)
class Gate:
    contrast: Contrast
    margin: float

    @property
    def finding(self) -> Finding:
        """A gate reruns one suite, so with independent trials its claim is about these tasks.

        A study has fixed its own scope and rule.
        """
        contrast, row = self.contrast, self.contrast.pooled
        if row is None or row["task_count"] < 2 or contrast.study:
            return contrast.findings[0]
        looks = trials.looks_at(row, contrast.is_count_fixed)
        # Each end of the interval answers a question of its own, and has the whole error rate.
        alpha = 2 * contrast.alpha if looks == 1 else contrast.alpha
        estimate = trials.on_these_tasks(row, row["task_count"] - 1, looks, alpha)
        return Finding("M17", "these_tasks", estimate)

    @property
    def gain(self) -> Estimate:
        """The difference, with its sign turned so that more is better."""
        estimate, sign = self.finding.estimate, 1 if self.contrast.higher_is_better else -1
        return Estimate(sign * estimate.difference, estimate.half_width)

    @cached_property
    def missing_tasks(self) -> list[str]:
        """Those that the baseline has a value for, and the arm not even an excluded attempt."""
        contrast = self.contrast
        cells = f"(select * from {contrast.cells} and {one_of('round_id', contrast.round_ids)})"
        return contrast.session.values(
            "task_key",
            f"{cells} as cells inner join task_keys using (round_id, task_id) group by task_key "
            f"having bool_or(is_valid) and bool_and(arm = {literal(contrast.baseline)})",
        )

    @property
    def is_flat(self) -> bool:
        return self.finding.estimate.why_no_interval == "no variation"

    @property
    def outcome(self) -> str:
        low, high = self.gain.low, self.gain.high
        if low is None or high is None or self.contrast.picked_reruns:
            return "undecided"
        if low > -self.margin:
            return "undecided" if self.missing_tasks else "pass"
        return "fail" if high < 0 else "undecided"

    @property
    def is_equivalent(self) -> bool:
        return self.outcome == "pass" and (self.gain.high or 0) < self.margin

    @property
    def more(self) -> tuple[int | None, str]:
        """How many more, and of what, would likely decide it, if the true gain is the one seen."""
        contrast, gain = self.contrast, self.gain.difference
        distance = max(gain + self.margin, -gain)
        if self.is_flat or contrast.picked_reruns or self.missing_tasks or contrast.study:
            return None, "trial"
        if contrast.pooled:
            return trial_plans.reruns_to_see(contrast, distance), "trial"
        by_lanes, by_looks, by_rounds = planning.lane_plans(contrast, distance)
        if len(contrast.rounds) == 1:
            plan, unit = by_lanes, "lane"
        else:
            plan, unit = by_rounds if contrast.is_count_fixed else by_looks, "round"
        return plan["needed"] and max(1, plan["more"]), unit


def gates(comparison: Comparison, margin: float) -> list[Gate]:
    if not (isfinite(margin) and margin >= 0):
        raise UsageError("--margin must be 0 or more: the largest loss that you would accept.")
    if len(comparison.scope.metrics) > 1:
        raise UsageError("--margin is in one metric's unit, so it takes one --metric.")
    for contrast in comparison.contrasts:
        if (top := contrast.mean_scale) and margin >= top:
            raise UsageError(
                f"--margin {margin:g} would let anything pass, since the mean {contrast.metric} "
                f"runs from 0 to {top:g}. It is in that unit: two percent of the scale is "
                f"{top / 50:g}."
            )
    return [Gate(contrast, margin) for contrast in comparison.contrasts]
