"""A look at a study after one of its rounds: what is known so far, and whether to stop."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ledger.engine.session import Row, Session
from ledger.errors import NotFoundError
from ledger.reports.comparison.answers import Findings
from ledger.stats.comparison import compare
from ledger.stats.question import Question


@dataclass(frozen=True)
class Look:
    stop: Literal["verdict", "futility"] | None
    lines: list[str]
    """A sentence for each arm, and then any fairness flags."""
    rows: list[Row] = field(default_factory=list)
    """The headline rows of `compare`."""


def look(session: Session, study_id: str) -> Look:
    try:
        found = Findings(compare(session, Question(tags=study_id)))
    except NotFoundError:
        return Look(None, ["Nothing can be compared yet."])
    rows = found.headlines
    deciding = [row for row in rows if row["is_primary"]] or rows
    is_decided = all(row["verdict"] != "not_resolved" for row in deciding)
    lines = [*(row["sentence"] for row in rows), *found.concerns]
    return Look("verdict" if is_decided else None, lines, rows)
