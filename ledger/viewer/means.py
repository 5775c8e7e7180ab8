"""The mean of some outcomes, by the rules of the view `arm_scores`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from ledger.engine.session import Row
from ledger.reports.page import settled


@dataclass(frozen=True)
class Mean:
    score: float | None
    """None if one task stands on different scales."""
    maxima: frozenset[float | None]
    max_score: float | None
    """The mean of the maxima, which differ where tasks carry different weights."""
    count: int

    @property
    def share(self) -> float | None:
        return self.score / self.max_score if self.score is not None and self.max_score else None


def mean(outcomes: list[Row]) -> Mean:
    """They are valid, have a score, and share a scorer."""
    maxima = [row["max_score"] for row in outcomes]
    scales = {(row["task_id"], row["max_score"]) for row in outcomes if row["max_score"]}
    is_mixed = len(scales) > len({task_id for task_id, _ in scales})
    return Mean(
        score=None if is_mixed else settled(fmean(row["score"] for row in outcomes)),
        maxima=frozenset(maxima),
        max_score=None if None in maxima else settled(fmean(maxima)),
        count=len(outcomes),
    )


def means_by(key: str, outcomes: Iterable[Row]) -> dict[str, Mean]:
    """An attempt counts once in each mean, by its first row. An unknown score does not count."""
    groups: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in outcomes:
        if row["score"] is not None:
            groups[row[key]].setdefault(row["attempt_key"], row)
    return {name: mean([*rows.values()]) for name, rows in groups.items()}
