"""An explanation's rows in words, for a terminal and for a browser."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ledger.engine.session import Row
from ledger.reports.page import Figure, Table, plural, settled, signed
from ledger.stats.explaining.differences import KINDS

ASSOCIATIONS = (
    "These are associations, not causes: what sets the arms apart need not be why one does better."
)
INTERVALS = (
    "A share is a mean over tasks, however many attempts each has. A difference is the arm's "
    "figure less the baseline's, and that of two shares is in percentage points. The intervals, in "
    "brackets, share one 5% error rate. One that includes 0 does not show the arms to be equal."
)
WITH_FAILURE = (
    "By how many percentage points more often an attempt fails if it shows the behaviour, among "
    "attempts of the same arm at the same task. These intervals share a 5% error rate of their own."
)
TITLES = {
    "behaviour": "Behaviours: the share of attempts that show each",
    "ending": "Endings: the share of attempts that end so",
    "test": "Tests: the share of attempts that fail each",
    "task": "Tasks: the mean {metric} on each",
}
SHOWN = {"behaviour": 20, "ending": 6, "test": 5, "task": 5}
"""Of each kind, for each arm. Resolved rows are shown beyond that, up to `MOST_RESOLVED`."""
MOST_RESOLVED = 20


@dataclass(frozen=True)
class Section:
    title: str
    rows: list[Row]
    left_out: int


def summary(rows: Sequence[Row]) -> str:
    resolved = [row["kind"] for row in rows if row["is_resolved"]]
    listed = ", ".join(plural(resolved.count(kind), kind) for kind in KINDS if kind in resolved)
    if not listed:
        return "No single behaviour, ending, test or task differs by more than chance could."
    return f"Beyond chance, the arms differ in {listed}."


def sections(rows: Sequence[Row], metric: str, arm_count: int) -> Iterator[Section]:
    for kind in KINDS:
        own = [row for row in rows if row["kind"] == kind]
        resolved = min(sum(row["is_resolved"] for row in own), MOST_RESOLVED)
        if shown := own[: max(SHOWN[kind] * arm_count, resolved)]:
            yield Section(TITLES[kind].format(metric=metric), shown, len(own) - len(shown))


def table(rows: Sequence[Row], has_many_arms: bool) -> Table:
    first = rows[0]
    ours = ["arm", "its figure"] if has_many_arms else [first["arm"]]
    titles = [first["kind"], *ours, first["baseline"], "difference [interval]", "resolved"]
    cells = [
        [
            *(name(row), *[row["arm"]] * has_many_arms, mean(row, "arm"), mean(row, "baseline")),
            *(difference(row), row["is_resolved"]),
            *(row["example_attempt_id"], row["other_attempt_id"]),
        ]
        for row in rows
    ]
    return Table([*titles, "example", "other"], cells)


def failure_table(rows: Sequence[Row]) -> Table:
    """A row for each behaviour that some attempts of one arm and task show, and others do not."""
    cells = {}
    for row in rows:
        if count := row["failure_task_count"]:
            why = "needs 2 tasks" if count < 2 else "lanes are not independent trials"
            values = (row[f"failure_{key}"] for key in ("difference", "ci_low", "ci_high"))
            cells[row["name"]] = [row["name"], in_words(*values, is_share=True, why=why), count]
    return Table(["behaviour", "more failures [interval]", "tasks"], list(cells.values()))


def name(row: Row) -> str:
    is_of_one_task = row["kind"] == "test" and row["task_id"]
    return f"{row['name']} ({row['task_id']})" if is_of_one_task else str(row["name"])


def mean(row: Row, side: str) -> Figure:
    value, count = settled(row[f"{side}_mean"]), row[f"{side}_attempts"]
    spelled = f"{value:,.2f}" if row["kind"] == "task" else f"{value:.0%}"
    return Figure(f"{spelled} ({plural(count, 'attempt')})")


def difference(row: Row) -> str:
    values = row["difference"], row["ci_low"], row["ci_high"]
    return in_words(*values, is_share=row["kind"] != "task", why=row["note"])


def in_words(*values: float | None, is_share: bool, why: str | None) -> str:
    def spelled(value: float) -> str:
        return f"{round(settled(100 * value), 1) + 0:+.1f}" if is_share else signed(value)

    said, *bounds = (spelled(value) for value in values if value is not None)
    listed = ", ".join(bound.removeprefix("+") for bound in bounds)
    return f"{said} [{listed}]" if bounds else f"{said}, no interval ({why})"
