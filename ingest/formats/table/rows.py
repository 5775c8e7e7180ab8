"""The events in one row of a table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ingest import events
from ingest.fields import Event
from ingest.formats.table.cells import BLANKS, TRUTHS, number, truth
from ingest.records import AttemptSeen
from ingest.source import Stated, UnusableError
from ingest.validation import Problem, Reading, leniently, shown

VERDICT = ("passed", "score", "max_score")
SPENDING = {"input_tokens": "input_tokens", "output_tokens": "output_tokens", "cost": "cost_usd"}
WHOLE = re.compile(r"(\d+)[.,]0")  # A data frame writes 1 as 1.0.
STATES = {True: "success", False: "failed", None: None}
OPINIONS: dict[str, type[Event]] = {"judge": events.Adjudication, "self": events.TaskResult}


def stated(said: Mapping[str, str]) -> Stated:
    """Trial 1 of two arms is two lanes."""
    trial = WHOLE.fullmatch(lane := said.get("lane", ""))
    lane = "/".join(filter(None, (said["arm"], trial[1] if trial else lane)))
    scorer = said.get("scorer", "check").lower()
    return Stated(said["arm"].strip(), lane.strip(), said["task"].strip(), scorer)


@dataclass
class RowReader:
    """Reads rows in order, and remembers what earlier ones have said."""

    decimal_mark: str | None
    lane_suffix: str
    first_lines: dict[tuple[str, ...], int] = field(default_factory=dict)

    def read(self, line_no: int, said: dict[str, str], key: str) -> Iterator[Reading]:
        _, lane, task, scorer = stated(said)
        lane += self.lane_suffix
        if not self._is_first(line_no, "result", lane, task, scorer):
            raise UnusableError(
                f"repeats lane {lane} and task {task} of line "
                f"{self.first_lines['result', lane, task, scorer]}, which stands. Delete one, "
                "or name the column that tells them apart with --column lane=HEADER"
            )

        def event(model: type[Event], /, **values: Any) -> Iterator[Reading]:
            return leniently(model, line_no, "the row", **values)

        if self._is_first(line_no, "lane", lane):
            model = said.get("model")
            yield from event(events.LaneAssigned, lane_id=lane, arm=said["arm"], model=model)
        about = {key: said[key] for key in ("category", "difficulty") if key in said}
        if about and self._is_first(line_no, "task", task):
            yield from event(events.TaskDefined, task_id=task, **about)

        values, faults = self._values(said)
        yield from ((line_no, Problem(f"the row {fault}")) for fault in faults.values())
        ids = {"lane_id": lane, "task_id": task}
        reason, passed = invalid_reason(said, values, faults), values.get("passed")
        scored = {key: values.get(key) for key in ("score", "max_score")}
        timing = {"agent_seconds": values.get("seconds")}
        if scorer == "check":
            verdict = {"passed": passed, "invalid_reason": reason}
            yield from event(events.CheckResult, **ids, **scored, **verdict, **timing)
        else:
            state = "invalidated" if reason else STATES[passed]
            yield from event(OPINIONS[scorer], **ids, **scored, final_state=state)
        if self._is_first(line_no, "run", lane, task):
            yield from event(events.LaneFinished, **ids, **timing)
            yield from event(AttemptSeen, **ids, attempt_key=key)
        spent = {ours: values[key] for key, ours in SPENDING.items() if key in values}
        if spent and self._is_first(line_no, "spending", lane, task):
            yield from event(events.TokenUsage, **ids, **spent)

    def _is_first(self, line_no: int, *key: str) -> bool:
        return self.first_lines.setdefault(key, line_no) == line_no

    def _values(self, said: Mapping[str, str]) -> tuple[dict[str, Any], dict[str, str]]:
        """The fields that could be read, and what is wrong with the others."""
        values, faults = {}, {}
        for name in (*VERDICT, "seconds", *SPENDING):
            if (cell := said.get(name, "")).lower() in BLANKS:
                continue
            # Tokens are whole, so 12.000 of them is not twelve, whatever the table's mark.
            mark = None if name.endswith("_tokens") else self.decimal_mark
            digits = cell.strip("$ ") if name == "cost" else cell
            try:
                values[name] = truth(cell) if name == "passed" else number(digits, mark)
            except UnusableError as error:
                faults[name] = f"has {name} {shown(cell)}, which {error}"
        return values, faults


def invalid_reason(
    said: Mapping[str, str], values: Mapping[str, Any], faults: Mapping[str, str]
) -> str | None:
    error = said.get("error", "")
    if error.lower() not in BLANKS | {"false", "no", "0", "0.0"}:
        return "error" if TRUTHS.get(error.lower()) else error
    if faults.keys() & VERDICT:
        return "unreadable verdict"
    if "max_score" in values and "score" not in values:
        return "no score"  # A bare verdict would count as all of the maximum, or as 0.
    return None if values.keys() & {"passed", "score"} else "no verdict"
