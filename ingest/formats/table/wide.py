"""A table whose headers are arms, tasks or lanes, and whose cells are results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ingest.formats.table.cells import (
    BLANKS,
    FRACTION,
    TRUTHS,
    is_figure,
    is_mostly,
    number_or_none,
)
from ingest.formats.table.extras import (
    are_verdicts,
    is_about_rows,
    is_fact,
    is_summary,
    summary_lines,
)
from ingest.formats.table.headers import GROUPS, folded, listed, position
from ingest.formats.table.layout import Record, Table
from ingest.source import UnusableError

KEPT = ("round", "arm", "lane", "task", "scorer")
KEPT_BESIDE = {"arm": ("model",), "task": ("category", "difficulty", "max_score")}
"""What holds for each attempt in a row, by what the row stands for."""


@dataclass(frozen=True)
class Wide:
    table: Table
    field: str
    """What its headers are."""
    columns: list[int]
    summaries: set[int]
    """The lines of rows such as Total."""
    holds: str
    """The field in its cells."""

    @classmethod
    def of(cls, table: Table) -> Wide | None:
        """Unless the operator says so, only if its cells could be nothing but results."""
        if not (across := table.across or implied(table)):
            return None
        (field, which), summaries = across, summary_lines(table)
        body = [cells for line_no, cells in table.grid.body if line_no not in summaries]
        if not body:
            return None
        values = [{cell.lower() for cell in each} - BLANKS for each in zip(*body, strict=False)]
        if which == "*":
            # A pivot table calls its last row and its last column alike.
            margins = {cells[0] for line_no, cells in table.grid.body if line_no in summaries}
            columns = [
                at for at in candidates(table, field, values, margins) if holds_results(body, at)
            ]
        else:
            flag = f"--column {field}="
            columns = [position(table.grid.header, name, flag) for name in which.split(",")]
        figures = {cell for at in columns for cell in values[at] if is_figure(cell)}
        names = [table.grid.header[at] for at in columns]
        is_plain = len(names) > 1 and not all(map(is_fact, names))
        if not (table.across or (is_plain and are_results(figures, table, field))):
            return None
        check_headers(names, field)
        return cls(table, field, columns, summaries, kind_of(figures, table))

    @property
    def kept(self) -> set[str]:
        beside = (KEPT_BESIDE[each] for each in KEPT_BESIDE if each != self.field)
        return set(KEPT).union(*beside) - (set() if self.holds == "score" else {"max_score"})

    def records(self) -> Iterator[Record]:
        """One for each cell. A blank one was not attempted."""
        header, kept = self.table.grid.header, self.kept
        parts = [name.casefold() for name in header]
        if len({parts[at] for at in self.columns}) < len(self.columns):
            parts = header
        for row, (line_no, cells) in zip(self.table.records(), self.table.grid.body, strict=True):
            if line_no in self.summaries:
                continue
            if row.fault:
                yield row
                continue
            shared = {field: cell for field, cell in row.said.items() if field in kept}
            for at in self.columns:
                if cells[at].lower() not in BLANKS:
                    own = {self.field: header[at], self.holds: cells[at], "under": header[at]}
                    yield Record(line_no, shared | own, None, parts[at])

    def notes(self, grouping: Collection[int]) -> Iterator[str]:
        header, field = self.table.grid.header, self.field
        yield (
            f"was read as a column for each {field}: {listed(header[at] for at in self.columns)}. "
            f"--column {field}=HEADER,HEADER picks others"
        )
        used = {*self.columns, *(at for f, at in self.table.positions.items() if f in self.kept)}
        used.update(grouping)
        if unread := listed(name for at, name in enumerate(header) if at not in used):
            yield f"has columns that are taken for no {field} and enter no figure: {unread}"
        if lines := listed(map(str, sorted(self.summaries))):
            yield f"has totals on line {lines}, which enter no figure. Rename a row to count it"


def implied(table: Table) -> tuple[str, str] | None:
    """A table with a column of tasks, but no arms and no verdicts, has its arms in its headers."""
    for down, across in (("task", "arm"), ("arm", "task")):
        if down in table.positions and not (table.has(across) or table.has_verdict):
            return across, "*"
    return None


def candidates(
    table: Table, field: str, values: list[set[str]], margins: set[str]
) -> Iterator[int]:
    for at, name in enumerate(table.grid.header):
        is_other = is_fact(name) and not (field == "task" and are_verdicts(values[at]))
        is_taken = at in table.positions.values() or is_about_rows(name)
        is_taken = is_taken or (field != "task" and is_grouping(table, name, values[at]))
        if not (is_other or is_taken or name in margins or is_summary(name, values[at])):
            yield at


def is_grouping(table: Table, header: str, cells: Collection[str]) -> bool:
    """Families may be numbered, but an arm may be called `cluster`. Results stay results."""
    chosen = (table.labels.get(f"{group}_column") for group in GROUPS)
    if folded(header) in map(folded, filter(None, chosen)):
        return True
    is_usual = any(folded(header) in map(folded, names) for names in GROUPS.values())
    figures = list(filter(is_figure, cells))
    return is_usual and not table.across and not are_results(figures, table, "arm")


def holds_results(body: list[list[str]], at: int) -> bool:
    """A few odd cells, such as `timeout`, are problems of their own."""
    return is_mostly(is_figure, (cells[at] for cells in body))


def are_results(figures: Collection[str], table: Table, field: str) -> bool:
    """Shares beside a model's name are as likely its totals on benchmarks, so those need a flag."""
    scale = table.labels.get("max_score") or (float("inf") if table.has("max_score") else 1)
    others = (cell for cell in figures if cell not in TRUTHS and not FRACTION.fullmatch(cell))
    if field == "task":
        return not any(others)
    numbers = (number_or_none(cell, table.labels["decimal_mark"]) for cell in others)
    return all(0 <= value <= scale for value in numbers if value is not None)


def kind_of(figures: Collection[str], table: Table) -> str:
    has_scale = table.labels.get("max_score") or table.has("max_score")
    if any(map(FRACTION.fullmatch, figures)):
        return "score" if has_scale else "passes"
    are_words = not any(cell[0].isdigit() for cell in figures)
    return "passed" if set(figures) <= TRUTHS.keys() and (are_words or not has_scale) else "score"


def check_headers(names: list[str], field: str) -> None:
    if not names:
        raise UnusableError(f"has no column of results; name them with --column {field}=A,B")
    [(name, count)] = Counter(names).most_common(1)
    if count > 1:
        raise UnusableError(f"has {count} columns named {listed([name])}; rename all but one")
