"""Where two attempts part: in their calls, their tests and their behaviours."""

from __future__ import annotations

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from ledger.engine.session import Row
from ledger.reports.page import Table, plural, some
from ledger.reports.transcripts.attempt import Attempt

MOST_ALIGNED = 2000
"""Calls of one attempt. Aligning takes their square, so the rest just stand side by side."""

Turn = list[Row]
"""A call and the steps up to the next one, or the steps before the first."""


@dataclass(frozen=True)
class Parting:
    one: Attempt
    other: Attempt

    @property
    def common_count(self) -> int:
        """How many calls, from the first, are the same and end the same way."""
        pairs = zip(map(mark, self.one.calls), map(mark, self.other.calls), strict=False)
        shortest = min(len(self.one.calls), len(self.other.calls))
        return next((count for count, (a, b) in enumerate(pairs) if a != b), shortest)

    @property
    def first_calls(self) -> list[Row | None]:
        """Each one's call after those. None if it made no more."""
        start = self.common_count
        return [next(iter(each.calls[start:]), None) for each in (self.one, self.other)]

    @property
    def sentence(self) -> str:
        if silent := [each.attempt_id for each in (self.one, self.other) if not each.calls]:
            return f"There are no calls on record for {' and '.join(silent)} to compare."
        if not any(self.first_calls):
            return f"They made the same {plural(self.common_count, 'call')}."
        if not self.common_count:
            return "They part at their first call."
        return f"They part after {plural(self.common_count, 'equal call')}."

    @property
    def warnings(self) -> list[str]:
        if not self.is_of_one_task:
            return ["These are attempts at different tasks."]
        ours, theirs = ({test["test"] for test in each.tests} for each in (self.one, self.other))
        if ours and theirs and (odd := sorted(ours ^ theirs)):
            return [f"Their checks differ: only one of them ran {some(odd, 3)}."]
        return []

    @property
    def is_of_one_task(self) -> bool:
        return bool(self.one.row["task_id"] == self.other.row["task_id"])

    @property
    def differences(self) -> Table:
        """Behaviours that only one shows, and tests that end differently."""
        sides = (self.one, self.other)
        shown = [{each["behaviour"] for each in side.behaviours} for side in sides]
        ended = [{test["test"]: test["status"] for test in side.tests} for side in sides]
        rows: list[list[object]] = [
            ["behaviour", name, *(name in own for own in shown)]
            for name in sorted(shown[0] ^ shown[1])
            if all(side.calls for side in sides)
        ]
        rows += [
            ["test", name, *(own[name] for own in ended)]
            for name in sorted(ended[0].keys() & ended[1].keys())
            if ended[0][name] != ended[1][name]
        ]
        return Table(["differs in", "name", *(side.attempt_id for side in sides)], rows)

    def aligned(self) -> list[tuple[bool, Turn, Turn]]:
        """Their turns side by side, and whether the two made the same call."""
        (start, *ours), (other_start, *theirs) = turns(self.one), turns(self.other)
        left, right = ([mark(turn[0]) for turn in each[:MOST_ALIGNED]] for each in (ours, theirs))
        blocks = [*SequenceMatcher(None, left, right, autojunk=False).get_opcodes()]
        blocks.append(("replace", MOST_ALIGNED, len(ours), MOST_ALIGNED, len(theirs)))
        return [(False, start, other_start)] + [
            (tag == "equal", a or [], b or [])
            for tag, i, j, k, m in blocks
            for a, b in zip_longest(ours[i:j], theirs[k:m])
        ]

    def document(self) -> Row:
        ours, theirs = (call and call["step_no"] for call in self.first_calls)
        return {"equal_calls": self.common_count, "step_no": ours, "other_step_no": theirs}


def mark(call: Row) -> tuple[str, bool]:
    return call["call_digest"], bool(call["is_failed"])


def turns(attempt: Attempt) -> list[Turn]:
    """A result goes with its call, though other calls were made in between."""
    found: dict[int, Turn] = {0: []}
    latest = 0
    for step in attempt.steps:
        latest = step["step_no"] if step["kind"] == "call" else latest
        found.setdefault(step["call_step_no"] or latest, []).append(step)
    return list(found.values())
