"""Where a table's header is, and which of its columns holds which field."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ingest.formats.table.cells import Row, closed_rows, rows
from ingest.source import UnusableError
from ingest.validation import shown

HEADERS = {
    "round": ("round", "round_id"),
    "arm": ("arm", "configuration", "configuration_id", "config", "series", "model", "agent"),
    "lane": ("lane", "lane_id", "run_id", "run", "trial", "trial_id", "epoch", "attempt", "seed"),
    "task": ("task", "task_id", "task_name", "instance_id", "sample_id", "problem_id"),
    "passed": ("passed", "pass", "success", "is_success", "resolved", "solved", "correct"),
    "score": ("score", "reward", "points"),
    "max_score": ("max_score", "max_points"),
    "seconds": ("seconds", "agent_seconds", "duration_seconds"),
    "error": ("error", "invalid_reason", "exception"),
    "scorer": ("scorer",),
    "model": ("model", "model_name"),
    "category": ("category",),
    "difficulty": ("difficulty",),
    "input_tokens": ("input_tokens", "prompt_tokens", "tokens_in"),
    "output_tokens": ("output_tokens", "completion_tokens", "tokens_out"),
    "cost": ("cost", "cost_usd", "total_cost_usd"),
}
"""Each field, and the headers that stand for it, best first."""

FLAGS = {"arm": "arm", "lane": "lane_id", "task": "task_id"}
"""The fields that a flag can supply, and the label that holds its value."""

SCORERS = ("check", "judge", "self")
HEADER_WITHIN_ROWS = 30


def folded(header: str) -> str:
    return re.sub(r"[\s_.()-]+", "", header.casefold())


def recognise(header: list[str]) -> dict[str, str]:
    present = {folded(name): name for name in header}
    return {
        field: present[folded(name)]
        for field, names in HEADERS.items()
        for name in reversed(names)
        if folded(name) in present
    }


def locate(text: str, chosen: Mapping[str, str]) -> tuple[str, Row] | None:
    """The delimiter and the header: the early row that has the most names that we know."""
    known = {folded(name) for names in (*HEADERS.values(), chosen.values()) for name in names}
    stated = re.match(r'"?sep=([^\r\n"])', text, re.IGNORECASE)
    best, most = None, 1
    for delimiter in stated[1] if stated else ",;\t|":
        for row in islice(rows(text, delimiter), HEADER_WITHIN_ROWS):
            if (count := len(known & set(map(folded, row[1])) - {""})) > most:
                best, most = (delimiter, row), count
    return best


@dataclass(frozen=True)
class Table:
    header: list[str]
    body: list[Row]
    positions: dict[str, int]
    supplied: dict[str, str]
    """The fields that flags give for every row."""

    @classmethod
    def of(cls, text: str, labels: Mapping[str, Any]) -> Table:
        """A column that the operator chose outranks a flag, and a flag a recognised column."""
        (_, header), *rest = (
            row for row in closed_rows(text, labels["delimiter"]) if row[0] >= labels["header_line"]
        )
        chosen = {f: name for f in HEADERS if (name := labels.get(f"{f}_column")) is not None}
        taken = {folded(name) for field, name in chosen.items() if field not in ("arm", "model")}
        usual = {f: name for f, name in labels["columns"].items() if folded(name) not in taken}
        return cls(
            header,
            [row for row in rest if row[1] != header],
            {f: position(header, f, name) for f, name in (usual | chosen).items() if name},
            {f: labels[key] for f, key in FLAGS.items() if key in labels and not chosen.get(f)},
        )

    def has(self, field: str) -> bool:
        return field in self.positions or field in self.supplied

    def cells(self, at: int) -> list[str]:
        return [cells[at] if at < len(cells) else "" for _, cells in self.body]

    def column(self, field: str) -> set[str]:
        return set(self.cells(self.positions[field])) - {""} if field in self.positions else set()

    def records(self) -> Iterator[tuple[int, dict[str, str], str | None]]:
        """Each row's line, its fields that are not empty, and why it can be no result."""
        width = max(at for at, name in enumerate(self.header, start=1) if name)
        one_liners = self.positions.keys() - {"error"}
        needed = [field for field in FLAGS if field != "lane" or self.has(field)]
        needed += ["round"] if len(self.column("round")) > 1 else []
        for line_no, cells in self.body:
            said = {f: cells[at] for f, at in self.positions.items() if any(cells[at : at + 1])}
            said |= self.supplied
            fault = None
            if any(cells[len(self.header) :]):
                fault = f"has more cells than the header's {width}; quote any with a delimiter"
            elif any("\n" in said.get(field, "") for field in one_liners):
                fault = "has a cell that runs over several lines; close its quotes"
            elif lacking := [field for field in needed if field not in said]:
                fault = f"has no {' or '.join(lacking)}; fill it in, or delete the row"
            elif said.get("scorer", "check").lower() not in SCORERS:
                fault = (
                    f"has scorer {shown(said['scorer'])}; write check, judge or self, "
                    "or ignore the column with --column scorer="
                )
            yield line_no, said, fault


def position(header: list[str], field: str, name: str) -> int:
    found = [at for at, each in enumerate(header) if folded(each) == folded(name)]
    if len(found) > 1:
        raise UnusableError(f"has {len(found)} columns named {shown(name)}; rename all but one")
    if not found:
        choices = ", ".join(filter(None, header))
        raise UnusableError(f"has no column {shown(name)}; --column {field}= takes: {choices}")
    return found[0]
