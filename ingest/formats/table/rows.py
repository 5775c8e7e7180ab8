"""The events of one attempt in a table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ingest import events
from ingest.fields import Event
from ingest.formats.table.cells import BLANKS, FRACTION, TRUTHS, WHOLE, number, truth
from ingest.formats.table.headers import CACHE, listed
from ingest.formats.table.tokens import spending
from ingest.records import AttemptSeen
from ingest.source import Stated, UnusableError
from ingest.unknowns import lacks_its_score, without_placeholders
from ingest.validation import Problem, Reading, leniently, shown

VERDICT = ("passed", "score", "max_score")
FIGURES = {*VERDICT, "seconds", "input_tokens", *CACHE, "output_tokens", "cost"}
NO_ERROR = BLANKS | {"false", "no", "0", "0.0", "0,0"}
STATES = {True: "success", False: "failed", None: None}
OPINIONS: dict[str, type[Event]] = {"judge": events.Adjudication, "self": events.TaskResult}


def stated(said: Mapping[str, str]) -> Stated:
    """Trial 1 of two arms is two lanes."""
    trial = WHOLE.fullmatch(lane := said.get("lane", ""))
    lane = f"{said['arm']}/{trial[1] if trial else lane}" if lane else said["arm"]
    scorer = said.get("scorer", "check").lower()
    return Stated(said["arm"].strip(), lane.strip(), said["task"].strip(), scorer)


@dataclass
class RowReader:
    """Reads rows in order, and remembers what earlier ones have said."""

    labels: Mapping[str, Any]
    is_cache_apart: bool
    has_scores: bool
    first_lines: dict[tuple[str, ...], int] = field(default_factory=dict)
    seen: set[tuple[str, ...]] = field(default_factory=set)

    def read(
        self, line_no: int, said: dict[str, str], key: str, groups: Mapping[str, str]
    ) -> Iterator[Reading]:
        _, lane, task, scorer = stated(said)
        if first := self.first_lines.get((lane, task, scorer)):
            raise UnusableError(
                f"repeats lane {lane} and task {task} of line {first}, which stands. Delete one, "
                "or name the column that tells them apart with --column lane=HEADER"
            )
        self.first_lines[lane, task, scorer] = line_no
        if run_no := self.labels.get("run_no"):
            lane += f"~{run_no}"

        def event(model: type[Event], /, **values: Any) -> Iterator[Reading]:
            return leniently(model, line_no, "the row", **values)

        if self._is_first("lane", lane):
            model = said.get("model")
            yield from event(events.LaneAssigned, lane_id=lane, arm=said["arm"], model=model)
        about = {name: said[name] for name in ("category", "difficulty") if name in said}
        if unsaid := {
            f: v for f, v in (*about.items(), *groups.items()) if self._is_first(f, task)
        }:
            yield from event(events.TaskDefined, task_id=task, **unsaid)

        values, faults = self._values(said)
        yield from ((line_no, Problem(f"the row {fault}")) for fault in faults.values())
        ids = {"lane_id": lane, "task_id": task}
        reason, passed = breakage(said, faults), values.get("passed")
        scored = {"score": values.get("score"), "max_score": values.get("max_score")}
        timing = {"agent_seconds": values.get("seconds")}
        if scorer == "check":
            verdict = {"passed": passed, "invalid_reason": reason or omission(values)}
            yield from event(events.CheckResult, **ids, **scored, **verdict, **timing)
        else:
            state = "invalidated" if reason else STATES[passed]
            yield from event(OPINIONS[scorer], **ids, **scored, final_state=state)
        if self._is_first("run", lane, task):
            yield from event(events.LaneFinished, **ids, **timing)
            yield from event(AttemptSeen, **ids, attempt_key=key)
        spent = without_placeholders(spending(values, self.is_cache_apart))
        if spent and self._is_first("spending", lane, task):
            yield from event(events.TokenUsage, **ids, **spent)

    def _is_first(self, *key: str) -> bool:
        is_first = key not in self.seen
        self.seen.add(key)
        return is_first

    def _values(self, said: Mapping[str, str]) -> tuple[dict[str, Any], dict[str, str]]:
        """The fields that could be read, and what is wrong with the others."""
        values, faults = {}, {}
        for name, cell in said.items():
            if name in FIGURES and cell.lower() not in BLANKS:
                try:
                    values.update(self._value(name, cell))
                except UnusableError as error:
                    place = f" under {listed([said['under']])}" if "under" in said else ""
                    faults[name] = f"has {name} {shown(cell)}{place}, which {error}"
        if self.has_scores and (scale := self.labels.get("max_score")):
            values.setdefault("max_score", scale)
        return values, faults

    def _value(self, name: str, cell: str) -> dict[str, Any]:
        if name == "passed":
            return {name: truth(cell)}
        mark = self.labels["decimal_mark"]
        if name == "score" and (fraction := FRACTION.fullmatch(cell)):
            return {"score": number(fraction[1], mark), "max_score": number(fraction[2], mark)}
        if name.endswith("_tokens"):
            mark = None  # Tokens are whole, so 12.000 of them is not twelve.
        value = number(cell.strip("$ ") if name == "cost" else cell, mark)
        if name != "score" and value < 0:
            raise UnusableError("is below 0; correct it, or leave it blank")
        if name.endswith("_tokens") and value % 1:
            raise UnusableError("is no whole number; round it, or leave it blank")
        return {name: value}


def breakage(said: Mapping[str, str], faults: Mapping[str, str]) -> str | None:
    error = said.get("error", "")
    if error.lower() not in NO_ERROR:
        return "error" if TRUTHS.get(error.lower()) else error
    return "unreadable verdict" if faults.keys() & VERDICT else None


def omission(values: Mapping[str, Any]) -> str | None:
    if lacks_its_score(values):
        return "no score"
    return None if "passed" in values or "score" in values else "no verdict"
