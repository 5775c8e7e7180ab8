"""What a running study, round or set of attempts is doing."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ledger.reports import text
from ledger.reports.answer import Answer
from ledger.reports.page import Figure, Page, Table, plural

MOST_ROWS = 20
QUIET_STATES = ("waiting", "finished")
ACTIVITY_WIDTH = 40


class Status(Answer):
    def __init__(self, board: dict[str, Any], also_running: Sequence[str] = ()) -> None:
        self.board, self.rows, self.also_running = board, board["lanes"], also_running

    @property
    def warnings(self) -> list[str]:
        return [f"Also running: {folder}" for folder in self.also_running]

    def document(self) -> dict[str, Any]:
        return {"is_running": self.board["ending"] is None, **self.board}

    def page(self) -> Page:
        board, rows = self.board, self.rows
        states = Counter(row["state"] for row in rows)
        heading = ", ".join(filter(None, (board["title"], board["stage"])))
        tally = ", ".join(f"{count} {state}" for state, count in states.items()) or "starting"
        if len(rows) > MOST_ROWS:
            rows = [row for row in rows if row["state"] not in QUIET_STATES][:MOST_ROWS]
        columns = ["lane", "arm", "state", "tries", "tokens", "spent", "last activity"]
        return [
            f"{heading}: {tally}. {self._spending()}",
            *([Table(columns, [cells(row) for row in rows])] if rows else []),
            *filter(None, [board["ending"], *self.warnings]),
        ]

    def text(self) -> str:
        return text.terminal(self.page(), width=1000)

    def _spending(self) -> str:
        spent, budget = self.board["spent_usd"], self.board["budget_usd"]
        words = "No cost is known." if spent is None else f"Spent {dollars(spent)}."
        if budget is not None:
            words += f" The budget is {dollars(budget)}."
        if unpriced := sum(row["is_unpriced"] for row in self.rows):
            words += f" Tokens with no price yet: {plural(unpriced, 'lane')}."
        return words


def cells(row: dict[str, Any]) -> list[Any]:
    activity = row["activity"]
    if activity and len(activity) > ACTIVITY_WIDTH:
        activity = f"{activity[: ACTIVITY_WIDTH - 3]}..."
    if activity and row["state"] == "running":
        activity = f"{max(0, time.time() - row['active_at']):.0f} s ago: {activity}"
    return [
        *(row[key] for key in ("lane", "arm", "state", "tries")),
        row["tokens"] and Figure(f"{row['tokens']:,}"),
        None if row["cost_usd"] is None else Figure(dollars(row["cost_usd"])),
        activity,
    ]


def dollars(amount: float) -> str:
    return f"${amount:,.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"
