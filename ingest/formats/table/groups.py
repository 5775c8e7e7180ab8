"""The columns that put tasks in groups: a family, a repository or a mode.

Their headers can as well describe a model or a machine, so the cells decide whether one is used.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from shlex import quote
from typing import NamedTuple
from unicodedata import normalize

from ingest.formats.table.cells import BLANKS, WHOLE
from ingest.formats.table.headers import GROUPS, folded, listed, position
from ingest.formats.table.layout import Record
from ingest.formats.table.shapes import Shape
from ingest.source import UnusableError
from ingest.validation import shown

Task = tuple[str | None, str]
"""Its round, if the table names one, and its id."""

EVENT_FIELDS = {"family": "family", "repo": "repo_id", "mode": "mode"}
AMBIGUOUS = {"family", "cluster", "mode"}
"""In a table of one model, such a column has one value for each task even if it is the model's."""


class Place(NamedTuple):
    line_no: int
    task: Task
    arm: str


@dataclass
class Groups:
    shape: Shape
    of_tasks: dict[Task, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """The fields of each task's `task_defined`."""
    columns: set[int] = field(default_factory=set)
    """Those that are used."""
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """Why a column that the operator chose cannot be used."""

    @classmethod
    def of(cls, shape: Shape) -> Groups:
        groups = cls(shape)
        for group in GROUPS:
            if (chosen := shape.table.labels.get(f"{group}_column")) is None:
                groups._recognise(group)
            elif chosen:
                groups._choose(group, chosen)
        return groups

    def of_record(self, record: Record) -> dict[str, str]:
        return self.of_tasks.get(task_of(record), {})

    def _choose(self, group: str, name: str) -> None:
        try:
            at = position(self.shape.table.grid.header, name, f"--column {group}=")
            self._take(group, at)
        except UnusableError as error:
            self.faults.append(str(error))

    def _recognise(self, group: str) -> None:
        """Take the first of its usual columns that fits, and say why any before it does not."""
        table, wide = self.shape.table, self.shape.wide
        for at in self._candidates(group):
            name = table.grid.header[at]
            if wide and at in wide.columns:
                if wide.field == "arm" and (not table.across or table.across[1] == "*"):
                    self.notes.append(
                        f"has {name} read as an arm. If it groups tasks, give {flag(group, name)}"
                    )
                continue
            try:
                if folded(name) in AMBIGUOUS and self._follows_arms(at):
                    raise UnusableError(
                        f"has one {name} throughout each arm, so that column is not taken for a "
                        f"task's {group}. If it is one, give {flag(group, name)}"
                    )
                self._take(group, at)
            except UnusableError as error:
                self.notes.append(str(error))
                continue
            if folded(name) == "cluster":
                self.notes.append(
                    f"has {name} taken for a task's family, which widens intervals. If it is "
                    "something else, give --column family= with no header"
                )
            return

    def _candidates(self, group: str) -> Iterator[int]:
        """Not one that is blank, or that the operator gave another meaning."""
        table, wide = self.shape.table, self.shape.wide
        if wide and wide.field == "task":
            return
        taken = {at for f, at in table.positions.items() if f not in ("category", "difficulty")}
        for name in GROUPS[group]:
            for at, header in enumerate(table.grid.header):
                is_free = folded(header) == folded(name) and at not in taken
                if is_free and any(self._values(at).values()):
                    yield at

    def _take(self, group: str, at: int) -> None:
        values = self._values(at)
        first_lines: dict[Task, int] = {}
        for line_no, task, _ in self._places:
            if not (value := values[line_no]):
                continue
            if value != values[first := first_lines.setdefault(task, line_no)]:
                raise UnusableError(
                    f"has {listed([self.shape.table.grid.header[at]])} {shown(values[first])} on "
                    f"line {first} and {shown(value)} on line {line_no} for task "
                    f"{listed([task[1]])}, so that column is no {group} of tasks. Give each task "
                    f"one, or give --column {group}= with another header or none"
                )
        self.columns.add(at)
        for task, line_no in first_lines.items():
            self.of_tasks[task][EVENT_FIELDS[group]] = values[line_no]

    def _follows_arms(self, at: int) -> bool:
        values = self._values(at)
        seen = {(round_id, arm, values[line_no]) for line_no, (round_id, _), arm in self._places}
        return len(seen) == len({each[:2] for each in seen})

    def _values(self, at: int) -> dict[int, str]:
        """By line. An unknown one is empty."""
        grid = self.shape.table.grid
        names = names_in(grid.column(at))
        return {line_no: names[cells[at]] for line_no, cells in grid.body}

    @cached_property
    def _places(self) -> list[Place]:
        records = (self.shape.wide or self.shape.table).records()
        return [Place(r.line_no, task_of(r), r.said["arm"]) for r in records if not r.fault]


def task_of(record: Record) -> Task:
    return record.said.get("round"), record.said["task"]


def names_in(cells: Iterable[str]) -> dict[str, str]:
    """Cells that differ only in letter case or Unicode form get the commonest spelling."""
    spellings: dict[str, str] = {}
    names = {cell: name_in(cell) for cell, _ in Counter(cells).most_common()}
    return {
        cell: spellings.setdefault(normalize("NFKC", name).casefold(), name)
        for cell, name in names.items()
    }


def name_in(cell: str) -> str:
    if cell.lower() in BLANKS:
        return ""
    return whole[1] if (whole := WHOLE.fullmatch(cell)) else cell


def flag(group: str, header: str) -> str:
    return "--column " + quote(f"{group}={header}")
