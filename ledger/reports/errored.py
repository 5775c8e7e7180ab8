"""Say how many attempts ended in an error, and what was made of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from ledger.engine.session import Row, Session
from ledger.reports.page import some
from ledger.stats.selection import Filters
from queries.metrics import OF_OUTCOMES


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
    """For a report, which is of scores."""
    return in_words(counts, filters.get("errors") == "fail", ["score"])


def in_words(counts: Mapping[str, int], errors_fail: bool, metrics: Sequence[str]) -> list[str]:
    listed = ", ".join(f"{count} of {arm}" for arm, count in sorted(counts.items()))
    rule = rule_in_words(errors_fail, metrics)
    return [f"Attempts that ended in an error ({listed}) {rule}."] if counts else []


def rule_in_words(errors_fail: bool, metrics: Sequence[str]) -> str:
    """The rule changes only outcomes. A sandbox that never started would make an arm look quick."""
    others = [metric for metric in metrics if metric not in OF_OUTCOMES]
    if len(others) == len(metrics):
        return f"are left out of {some(others)}, whatever --errors says"
    if not errors_fail:
        return "are left out; --errors fail scores them 0"
    return "count as failures" + (f", and are left out of {some(others)}" if others else "")
