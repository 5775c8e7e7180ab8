"""Say how many attempts ended in an error, and what a report made of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from ledger.engine.session import Row, Session
from ledger.reports.selection_notes import rule_in_words
from ledger.stats.selection import Filters


def by_arm(session: Session) -> dict[str, int]:
    """An attempt that stands in several lanes or rounds counts once."""
    return dict(
        session.tuples(
            "select arm, count(distinct attempt_key) from ruled_outcomes "
            "inner join scored_attempts using (round_id, arm, lane_id, task_id) "
            "where is_error group by arm"
        )
    )


def in_scores(scores: list[Row]) -> dict[str, int]:
    """From one round's rows of `arm_scores`."""
    counts: Counter[str] = Counter()
    for row in scores:
        if row["arm"] is not None:
            counts[row["arm"]] += row["error_count"]
    return +counts


def sentences(counts: Mapping[str, int], filters: Filters) -> list[str]:
    listed = ", ".join(f"{count} of {arm}" for arm, count in sorted(counts.items()))
    rule = rule_in_words(filters.get("errors") == "fail", ["score"])
    return [f"Attempts that ended in an error ({listed}) {rule}."] if counts else []
