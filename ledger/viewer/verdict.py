"""What the page opens with: the same comparison that `compare` makes by default."""

from __future__ import annotations

from dataclasses import dataclass, field

from ledger.engine.session import Row, Session
from ledger.errors import NotFoundError, UsageError
from ledger.names import require
from ledger.reports.comparison.answers import ByRound, Claims, Findings
from ledger.reports.comparison.pages import basis_table
from ledger.reports.page import Table
from ledger.stats.comparison import compare
from ledger.stats.question import Question


@dataclass(frozen=True)
class Verdict:
    why_none: str | None = None
    headlines: list[Row] = field(default_factory=list)
    by_round: list[Row] = field(default_factory=list)
    requirements: list[Row] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    """The fairness flags, in words."""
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
    found = Findings(comparison)
    by_round, requirements = ByRound(comparison).rows, Claims(comparison).rows
    return Verdict(None, found.headlines, by_round, requirements, found.concerns, found.caveats)
