"""A row for each arm, best first: its figures, its range of ranks, and the frontier."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from ledger.engine.session import Row
from ledger.stats.question import RECORDED
from ledger.stats.ranking import error_bars
from ledger.stats.ranking.contest import Contest
from ledger.stats.ranking.pairs import Pair, pairs

CHANCES = ("pass_at_k", "pass_hat_k")
COUNTS = ("task_count", "tasks_set_aside", "round_count", "attempt_count", "excluded_count")
UNKNOWNS = ("unknown_count", "unknown_cost_count")


@dataclass(frozen=True)
class Ranking:
    contest: Contest
    pairs_chances: bool = False
    """The pairs include pass@k and pass^k, which no rank rests on."""

    @cached_property
    def standings(self) -> dict[str, Row]:
        return {row["arm"]: row for row in self.contest.session.rows("select * from arm_standings")}

    @cached_property
    def pairs(self) -> list[Pair]:
        return pairs(self.contest, self._pooled, self.standings)

    @cached_property
    def rows(self) -> list[Row]:
        found = []
        for group in self.contest.groups:
            for arm in sorted(group, key=lambda arm: -self._merit(arm)):
                found.append(self._row(arm, group))
        return found

    def _row(self, arm: str, group: list[str]) -> Row:
        contest, standing = self.contest, self.standings[arm]
        row: Row = {"arm": arm, **self._figure(arm, "mean", "ci_low", "ci_high")}
        row |= self._ranks(arm, group, is_headline=True)
        for name in CHANCES:
            row |= self._figure(arm, name, f"{name}_low", f"{name}_high")
        ahead = sum(self._merit(other) > self._merit(arm) for other in group)
        return row | {
            "cost_per_success": standing["cost_per_success"],
            "is_on_frontier": self._is_on_frontier(arm, group),
            "mean_cost": standing["mean_cost"],
            "beaten_by": self._beaten_by(arm),
            "group_no": standing["group_no"],
            "place": ahead + 1 if len(group) > 1 else None,
            **self._ranks(arm, group, is_headline=False),
            "metric": contest.metric,
            "scorer": contest.scorer,
            "max_value": standing["max_value"],
            "k": contest.try_count,
            **{key: standing[key] for key in (*COUNTS, *UNKNOWNS)},
            "ledger_head": contest.session.commit.head,
        }

    def _figure(self, arm: str, figure: str, *bounds: str) -> Row:
        if (row := self._own.get((arm, figure))) is None:
            return dict.fromkeys((figure, *bounds))
        found: error_bars.Bounds = (None, None)
        if self.contest.is_independent:
            top = self.standings[arm]["max_value"] if figure == "mean" else 1
            found = error_bars.of_trials(row, top)
        elif figure == "mean":
            found = error_bars.of_lanes(row, self._lane_spreads[arm])
        return {figure: round(row["arm_mean"], 13), **dict(zip(bounds, found, strict=True))}

    def _ranks(self, arm: str, group: list[str], is_headline: bool) -> Row:
        """M12. Not resolved is not transitive, so a range of ranks is all that can be said."""
        keys = [f"rank_{end}{'' if is_headline else '_these_tasks'}" for end in ("best", "worst")]
        if len(group) < 2 or not (is_headline or self.contest.is_independent):
            return dict.fromkeys(keys)
        above = self._others[arm, "mean", is_headline, "worse"]
        below = self._others[arm, "mean", is_headline, "better"]
        return dict(zip(keys, (1 + len(above), len(group) - len(below)), strict=True))

    def _is_on_frontier(self, arm: str, group: list[str]) -> bool | None:
        points = {
            each: (self._merit(each), -round(cost, 12))
            for each in group
            if (cost := self.standings[each]["mean_cost"]) is not None
        }
        if arm not in points or len(group) < 2 or self.contest.scorer == RECORDED:
            return None
        own = points[arm]
        return not any(p != own and p[0] >= own[0] and p[1] >= own[1] for p in points.values())

    def _beaten_by(self, arm: str) -> str | None:
        """The best arm that is resolved to be both better and cheaper. Effort is no merit."""
        if self.contest.scorer == RECORDED:
            return None
        better, cheaper = (self._others[arm, figure, True, "worse"] for figure in ("mean", "cost"))
        return max(sorted(better & cheaper), key=self._merit, default=None)

    def _merit(self, arm: str) -> float:
        mean = round(float(self._own[arm, "mean"]["arm_mean"]), 10)
        return mean if self.contest.higher_is_better else -mean

    @cached_property
    def _others(self) -> dict[tuple[str, str, bool, str], set[str]]:
        """The arms against which an arm has a verdict on a figure."""
        found = defaultdict(set)
        for pair in self.pairs:
            found[pair.arm, pair.figure, pair.is_headline, pair.verdict].add(pair.other)
        return found

    @cached_property
    def _pooled(self) -> list[Row]:
        wanted = "true" if self.pairs_chances else "metric = 'mean' or arm = baseline"
        paired = f"select * from ranked_pairs where {wanted}"
        session = self.contest.session.replaced("task_pairs", paired)
        return session.rows("select * from pooled_differences")

    @cached_property
    def _own(self) -> dict[tuple[str, str], Row]:
        return {(r["arm"], r["metric"]): r for r in self._pooled if r["arm"] == r["baseline"]}

    @cached_property
    def _lane_spreads(self) -> dict[str, Row]:
        return {row["arm"]: row for row in self.contest.session.rows("select * from lane_spreads")}
