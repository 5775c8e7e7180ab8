"""Which of a table's columns holds which field."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ingest.formats.table.cells import Grid
from ingest.formats.table.headers import CACHE, HEADERS, folded, position, recognise
from ingest.validation import shown

FLAGS = {"arm": "arm", "lane": "lane_id", "task": "task_id"}
"""The fields that a flag can supply, and the label that holds its value."""

SCORERS = ("check", "judge", "self")


class Record(NamedTuple):
    """One attempt, as far as one scorer is concerned."""

    line_no: int
    said: dict[str, str]
    """The fields that are not empty."""
    fault: str | None = None
    """Why it can be no result."""
    part: str = ""
    """Which of its row's attempts it is, if the row holds several."""


@dataclass(frozen=True)
class Table:
    grid: Grid
    labels: Mapping[str, Any]
    positions: dict[str, int]
    supplied: dict[str, str]
    """The fields that flags give for every row."""
    across: tuple[str, str] | None
    """The field whose values the operator says are headers, and which: `*`, or `alpha,beta`."""

    @classmethod
    def of(cls, grid: Grid, labels: Mapping[str, Any]) -> Table:
        """A column that the operator chose outranks a flag, and a flag a recognised column."""
        chosen = {f: name for f in HEADERS if (name := labels.get(f"{f}_column")) is not None}
        supplied = {
            f: labels[key] for f, key in FLAGS.items() if key in labels and not chosen.get(f)
        }
        across = next(((f, chosen[f]) for f in FLAGS if is_several(chosen.get(f), grid)), None)
        taken = {folded(name) for field, name in chosen.items() if field not in ("arm", "model")}
        if across:
            chosen[across[0]] = ""
            taken |= set(map(folded, across[1].split(",")))
        flags = {field: f"--column {field}=" for field in HEADERS}
        if "score" not in chosen and (name := labels.get("score_name")):
            chosen["score"], flags["score"] = name, "--score"
            taken.add(folded(name))
        usual = recognise(grid.header, (*CACHE, "trials")) | labels["columns"]
        named = {f: name for f, name in usual.items() if folded(name) not in taken} | chosen
        if chosen.get("trials") and "passes" not in named:
            named["passes"] = named.pop("passed", "")
        named.pop("passed" if named.get("passes") else "trials", None)
        positions = {f: position(grid.header, name, flags[f]) for f, name in named.items() if name}
        return cls(grid, labels, positions, supplied, across)

    def has(self, field: str) -> bool:
        return field in self.positions or field in self.supplied

    @property
    def has_verdict(self) -> bool:
        return bool(self.positions.keys() & {"passed", "score", "passes"})

    def header_of(self, field: str) -> str:
        return self.grid.header[self.positions[field]]

    def column(self, field: str) -> set[str]:
        at = self.positions.get(field)
        return set() if at is None else set(self.grid.column(at)) - {""}

    def records(self) -> Iterator[Record]:
        """One for each row."""
        width, positions = len(self.grid.header), list(self.positions.items())
        one_liners = [at for field, at in positions if field != "error"]
        needed = {field for field in FLAGS if self.has(field)}
        needed |= {"round"} if len(self.column("round")) > 1 else set()
        for line_no, cells in self.grid.body:
            said = {field: cells[at] for field, at in positions if cells[at]} | self.supplied
            fault = None
            if any(cells[width:]):
                named = max(at for at, name in enumerate(self.grid.header, start=1) if name)
                fault = f"has more cells than the header's {named}; quote any with a delimiter"
            elif "\n" in "".join([cells[at] for at in one_liners]):
                fault = "has a cell that runs over several lines; close its quotes"
            elif lacking := needed.difference(said):
                fault = f"has no {' or '.join(sorted(lacking))}; fill it in, or delete the row"
            elif said.get("scorer", "check").lower() not in SCORERS:
                fault = (
                    f"has scorer {shown(said['scorer'])}; write check, judge or self, "
                    "or ignore the column with --column scorer="
                )
            yield Record(line_no, said, fault)


def is_several(name: str | None, grid: Grid) -> bool:
    if not name or folded(name) in map(folded, grid.header):
        return False
    return name == "*" or "," in name
