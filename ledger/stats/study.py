"""A study: rounds that were run under a rule for stopping, which was fixed before the first."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from ledger.engine.session import Row, Session
from ledger.errors import UsageError
from ledger.stats import methods, stopping
from ledger.stats.intervals import Estimate
from queries.literals import literal, one_of
from queries.metrics import about

Stop = Literal["verdict", "futility"]


@dataclass(frozen=True)
class Study:
    """Its row of the view `studies`, with its rounds and arms."""

    study_id: str
    stopping_rule: str
    study_scope: str
    max_rounds: int
    budget_usd: float | None
    baseline: str
    primary_arm: str | None
    primary_metric: str
    primary_scorer: str | None
    round_count: int
    last_round_id: str
    last_round_no: int
    is_rule_kept: bool
    stop_reason: str | None
    cost_usd: float | None
    stop_commit: int | None
    round_ids: list[str]
    arms: list[str]
    """All but the baseline."""

    @property
    def has_sweeps(self) -> bool:
        return self.stopping_rule == "sweeps"

    @property
    def view(self) -> str:
        """It has a row for each look."""
        return "sweep_looks" if self.has_sweeps else "lane_looks"

    @property
    def deciding_arms(self) -> list[str]:
        """It goes on until each of these is decided. They share the error rate."""
        return [self.primary_arm] if self.primary_arm else self.arms

    def is_about(self, metric: str) -> bool:
        return metric in (about(self.primary_metric).name, f"{self.primary_metric}_dimension")

    def estimate(self, look: Row, alpha: float) -> Estimate:
        if self.has_sweeps:
            return stopping.after_each_sweep(look, self.study_scope, self.max_rounds, alpha)
        return methods.after_each_round(look, alpha)

    def finding(self, look: Row, alpha: float) -> methods.Finding:
        method = "M19" if self.has_sweeps else "M6 on M4"
        return methods.Finding(method, self.study_scope, self.estimate(look, alpha))

    def stop(self, look: Row, alpha: float) -> Stop | None:
        """Is one arm decided at this look, and how?"""
        if self.estimate(look, alpha).verdict(True) != "not_resolved":
            return "verdict"
        if self.has_sweeps and stopping.is_futile(look, self.study_scope, self.max_rounds):
            return "futility"
        return None


def studies(session: Session, study_ids: Collection[str]) -> list[Study]:
    """Each with all of its rounds, even if the session reads only one."""
    if not study_ids:
        return []
    whole, found = session.of_all_rounds(), []
    named = f"select * from studies where {one_of('study_id', study_ids)} order by study_id"
    for row in whole.rows(named):
        round_ids = whole.values(
            "round_id", f"study_rounds where study_id = {literal(row['study_id'])}"
        )
        arms = whole.values("arm", f"lanes where not is_judge and {one_of('round_id', round_ids)}")
        others = [arm for arm in arms if arm != row["baseline"]]
        found.append(Study(**row, round_ids=round_ids, arms=others))
    return found


def studies_among(declared: list[Row], is_count_fixed: bool) -> set[str]:
    """From rows of `declared_comparisons`. No study fixed how many rounds it would run."""
    study_ids = {row["study_id"] for row in declared} - {None}
    if study_ids and is_count_fixed:
        raise UsageError(
            f"--fixed-rounds does not fit the study {min(study_ids)}, whose results decide how "
            "many rounds it runs. Leave the option out, or pick other rounds with --round or --tag."
        )
    return study_ids
