"""What the page opens with: the same comparison that `compare` makes by default."""

from __future__ import annotations

from dataclasses import dataclass, field

from ledger.api.lookup import require
from ledger.engine.session import Row, Session
from ledger.errors import NotFoundError, UsageError
from ledger.reports.comparison_page import basis_table
from ledger.reports.page import Table
from ledger.stats.caveats import warnings
from ledger.stats.claims import claims
from ledger.stats.comparison import compare
from ledger.stats.question import Question
from ledger.stats.results import finding_rows, round_rows


@dataclass(frozen=True)
class Verdict:
    why_none: str | None = None
    headlines: list[Row] = field(default_factory=list)
    by_round: list[Row] = field(default_factory=list)
    requirements: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def basis(self) -> Table:
        return basis_table(self.headlines)


def verdict_of(session: Session, baseline: str | None) -> Verdict:
    """Having nothing to compare is a finding. A baseline that does not exist is a mistake."""
    arms = session.values("arm", "lanes where not is_judge")
    if baseline is not None:
        require(baseline, arms, "arm")
    if not session.tuples("select 1 from outcomes where is_valid limit 1"):
        return Verdict("No task has a valid result yet.")
    if len(arms) < 2:
        return Verdict("There is only one arm, so there is nothing to compare.")
    try:
        comparison = compare(session, Question(baseline))
    except UsageError as error:
        return Verdict(f"No arm is known to be the control. {error}")
    except NotFoundError as error:
        return Verdict(str(error))
    return Verdict(
        headlines=[row for row in finding_rows(comparison) if row["is_headline"]],
        by_round=round_rows(comparison),
        requirements=claims(comparison),
        warnings=warnings(comparison),
    )
