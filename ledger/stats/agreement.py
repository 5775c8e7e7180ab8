"""M9: the agents' own scores against the judge's."""

from __future__ import annotations

from ledger.engine.session import Row, Session
from ledger.stats.intervals import ALPHA, Estimate, one_look


def agreement(session: Session) -> list[Row]:
    """The view `judge_agreement`, with the interval of each mean gap."""
    rows = session.rows("select * from judge_agreement order by max_score, arm nulls first")
    for row in rows:
        variance = row.pop("gap_variance")
        gap = Estimate(0)
        if variance is not None:
            gap = one_look(row["mean_gap"], variance, row["lane_count"] - 1, ALPHA)
        row |= {"ci_low": gap.low, "ci_high": gap.high}
    return rows
