"""M12, M13 and M18: each two arms of a group, with one error rate shared by all its pairs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb, exp, log

from ledger.engine.session import Row
from ledger.stats import trials
from ledger.stats.evidence import Evidence
from ledger.stats.intervals import ALPHA, Estimate
from ledger.stats.ranking.contest import Contest
from queries.literals import literal, one_of

RATIOS = {"cost": "mean_cost", "cost_per_success": "cost_per_success"}
"""Their estimates are of the ratio's logarithm. Each has a column of `arm_standings`."""


@dataclass(frozen=True)
class Pair:
    arm: str
    other: str
    figure: str
    scope: str
    estimate: Estimate
    higher_is_better: bool
    is_headline: bool = True

    @property
    def verdict(self) -> str:
        return self.estimate.verdict(self.higher_is_better)

    @property
    def values(self) -> list[float | None]:
        """The difference or the ratio, and the ends of its interval."""
        found = (self.estimate.difference, self.estimate.low, self.estimate.high)
        return [exp(min(v, 700)) if self.figure in RATIOS and v is not None else v for v in found]

    def turned(self) -> Pair:
        opposite = replace(self.estimate, difference=-self.estimate.difference)
        return replace(self, arm=self.other, other=self.arm, estimate=opposite)


def pairs(contest: Contest, pooled: list[Row], standings: dict[str, Row]) -> list[Pair]:
    """Both ways round. `pooled` is `pooled_differences` of `ranked_pairs`."""
    if contest.is_independent:
        rows = [row for row in pooled if row["arm"] != row["baseline"]]
        found = [*of_trials(contest, rows), *of_costs(contest, rows, standings)]
    else:
        found = [pair for group in contest.groups for pair in of_lanes(contest, group)]
    return [*found, *(pair.turned() for pair in found)]


def alpha_of(contest: Contest, row: Row) -> float:
    return ALPHA / comb(len(contest.groups[row["part_no"] - 1]), 2)


def of_trials(contest: Contest, rows: list[Row]) -> Iterator[Pair]:
    for row in rows:
        is_mean = row["metric"] == "mean"
        names, is_up = (row["arm"], row["baseline"]), contest.higher_is_better or not is_mean
        first, *others = trials.findings(row, alpha_of(contest, row), contest.is_count_fixed)
        yield Pair(*names, row["metric"], first.scope, first.estimate, is_up)
        for each in others:
            if is_mean and each.scope == "these_tasks":
                yield Pair(*names, "mean", each.scope, each.estimate, is_up, is_headline=False)


def of_costs(contest: Contest, rows: list[Row], standings: dict[str, Row]) -> Iterator[Pair]:
    means = {(row["arm"], row["baseline"]): row for row in rows if row["metric"] == "mean"}
    for spread in contest.session.rows("select * from cost_ratios"):
        row = means[names := (spread["arm"], spread["baseline"])]
        looks = trials.looks_at(row, contest.is_count_fixed)
        for figure, column in RATIOS.items():
            if (variance := spread[f"{figure}_variance"]) is None:
                continue
            own, other = (standings[arm][column] for arm in names)
            estimate = trials.after_looks(
                log(own / other), variance, row["task_count"] - 1, looks, alpha_of(contest, row)
            )
            yield Pair(*names, figure, "new_tasks", estimate, higher_is_better=False)


def of_lanes(contest: Contest, group: list[str]) -> Iterator[Pair]:
    """The headline that `compare` gives, on the group's tasks."""
    if len(group) < 2:
        return
    arms, session = one_of("arm", group), contest.session
    shared = one_of("task_id", session.values("task_id", f"ranked_tasks where {arms}"))
    asked = f"metric = {literal(contest.metric)} and scorer = {literal(contest.scorer)}"
    session = session.narrowed("metric_cells", f"{arms} and {shared} and {asked}")
    evidence = Evidence(session, contest.is_count_fixed)
    for arm, other in combinations(group, 2):
        if contrast := evidence.contrast(arm, other, contest.metric, contest.scorer):
            found = replace(contrast, family_size=comb(len(group), 2)).findings[0]
            yield Pair(arm, other, "mean", found.scope, found.estimate, contest.higher_is_better)
