"""The four answers that one comparison gives."""

from __future__ import annotations

from functools import cached_property

from ledger.engine.session import Row
from ledger.reports import fairness
from ledger.reports.answer import Answer
from ledger.reports.comparison import caveats, pages
from ledger.reports.comparison.claims import claims
from ledger.reports.comparison.sentences import sentence
from ledger.reports.page import Page
from ledger.stats import methods, planning
from ledger.stats.comparison import Comparison
from ledger.stats.intervals import Estimate


class Compared(Answer):
    def __init__(self, comparison: Comparison, rows: list[Row]) -> None:
        self.comparison, self.rows = comparison, rows

    @cached_property
    def concerns(self) -> list[str]:
        return fairness.concerns(self.comparison.examination(self.comparison.contrasts))

    @cached_property
    def caveats(self) -> list[str]:
        return caveats.warnings(self.comparison)

    @property
    def warnings(self) -> list[str]:
        return [*self.concerns, *self.caveats]


class Findings(Compared):
    def __init__(self, comparison: Comparison) -> None:
        super().__init__(comparison, finding_rows(comparison))
        self.headlines = [row for row in self.rows if row["is_headline"]]

    @property
    def ok(self) -> bool:
        return not any(row["verdict"] == "worse" for row in self.headlines)

    def page(self) -> Page:
        return pages.comparison_page(self.comparison, self.headlines, self.concerns)


class ByRound(Compared):
    def __init__(self, comparison: Comparison) -> None:
        super().__init__(comparison, round_rows(comparison))


class Plan(Compared):
    def __init__(self, comparison: Comparison, effect: float) -> None:
        super().__init__(comparison, planning.plan(comparison, effect))

    def page(self) -> Page:
        return pages.plan_page(self.comparison, self.rows, self.concerns)


class Claims(Compared):
    def __init__(self, comparison: Comparison) -> None:
        super().__init__(comparison, claims(comparison))

    @property
    def ok(self) -> bool:
        return all(row["is_met"] for row in self.rows)

    def page(self) -> Page:
        return pages.claim_page(self.comparison, self.rows, self.concerns)


def finding_rows(comparison: Comparison) -> list[Row]:
    rows = []
    for contrast in comparison.contrasts:
        basis = comparison.basis(contrast)
        for position, finding in enumerate(contrast.findings):
            estimate = finding.estimate
            p_value = estimate.p_value and min(1.0, contrast.family_size * estimate.p_value)
            rows.append(
                {
                    **contrast.names,
                    "method": finding.method,
                    "scope": finding.scope,
                    **interval(estimate),
                    "p_value": p_value,
                    "verdict": contrast.verdict(finding),
                    "is_headline": position == 0,
                    "is_primary": contrast.is_primary,
                    "family_size": contrast.family_size,
                    "note": estimate.why_no_interval,
                    **basis,
                    "sentence": sentence(contrast, finding),
                    "ledger_head": comparison.session.commit.head,
                }
            )
    return rows


def round_rows(comparison: Comparison) -> list[Row]:
    """Each round alone, and all rounds up to it."""
    rows = []
    for contrast in comparison.contrasts:
        for alone, so_far in zip(contrast.rounds, contrast.running, strict=True):
            running = methods.after_each_round(so_far, contrast.alpha)
            rows.append(
                {
                    **contrast.names,
                    "round_id": alone["round_id"],
                    "look": so_far["look"],
                    **interval(methods.one_round(alone, contrast.alpha)[0].estimate),
                    "running_difference": running.difference,
                    "running_low": running.low,
                    "running_high": running.high,
                }
            )
    return rows


def interval(estimate: Estimate) -> Row:
    return {"difference": estimate.difference, "ci_low": estimate.low, "ci_high": estimate.high}
