"""Rows, numbers and verdicts as spreadsheets write them. Nothing ambiguous is guessed."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ingest import limits
from ingest.source import UnusableError

Row = tuple[int, list[str]]
"""The line where a row starts, and its cells."""

BLANKS = {"", "-", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"}
TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "1,0"), True),
    **dict.fromkeys(("pass", "passed", "success"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "0,0"), False),
    **dict.fromkeys(("fail", "failed", "failure"), False),
}
PLAIN = re.compile(r"[+-]?(\d++[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'\s])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
FRACTION = re.compile(r"([\d.,]++) ?(?:/|of|out of) ?([\d.,]++)")
WHOLE = re.compile(r"(\d+)[.,]0")  # A data frame writes 1 as 1.0.
LARGEST = 1e15


class Grid(NamedTuple):
    header: list[str]
    body: list[Row]
    """No row is shorter than the header."""

    def column(self, at: int) -> list[str]:
        return [cells[at] for _, cells in self.body]


def text_of(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line_no = content.count(b"\n", 0, error.start) + 1
        raise UnusableError(f'is not UTF-8 text (line {line_no}); save it as "CSV UTF-8"') from None


def rows(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that hold anything."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_BYTES))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line_no = 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield line_no, stripped
            line_no = reader.line_num + 1
    except csv.Error as error:
        raise UnusableError(f"is no table from line {line_no} ({error}); check quotes") from error


def closed_rows(text: str, delimiter: str) -> list[Row]:
    """All the rows, unless a quote that never closes has swallowed the last ones."""
    *found, (line_no, last) = rows(text + "\nend", delimiter)
    if last != ["end"]:
        raise UnusableError(f"has a quote on line {line_no} that never closes; close or delete it")
    return found


def decimal_mark(cells: Iterable[str], delimiter: str) -> str | None:
    """The mark of the numbers that can be read only one way, if they agree."""
    clear = (cell for cell in cells if PLAIN.fullmatch(cell) and not AMBIGUOUS.fullmatch(cell))
    marks = {mark for cell in clear for mark in ".," if mark in cell}
    if delimiter == "," and "," not in marks:
        return "."
    return marks.pop() if len(marks) == 1 else None


def number(cell: str, mark: str | None) -> float:
    """`mark` is the decimal mark that the rest of the table has shown."""
    if len(cell) < 16 and cell.isdecimal():
        return float(cell)
    if AMBIGUOUS.fullmatch(cell):
        if cell[-4] != mark:
            raise UnusableError(
                f"could be thousands or decimals; write {cell[:-4]}{cell[-3:]} for thousands, "
                f"or {cell}0 for decimals"
            )
    elif grouped := GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    if not PLAIN.fullmatch(cell):
        raise UnusableError("is not a number; write digits with no unit, or leave it blank")
    if abs(value := float(cell.replace(",", "."))) > LARGEST:
        raise UnusableError(f"is beyond the limit of {LARGEST:g}; correct it, or leave it blank")
    return value


def number_or_none(cell: str, mark: str | None) -> float | None:
    try:
        return number(cell, mark)
    except UnusableError:
        return None


def is_figure(cell: str) -> bool:
    """A verdict, a number, or one number out of another."""
    return cell.lower() in TRUTHS or bool(PLAIN.fullmatch(cell) or FRACTION.fullmatch(cell))


def is_mostly(test: Callable[[str], object], cells: Iterable[str]) -> bool:
    """Whether at least half of the cells that are not blank meet a test, and one at least."""
    counts = {cell: n for cell, n in Counter(cells).items() if cell.lower() not in BLANKS}
    return 2 * sum(n for cell, n in counts.items() if test(cell)) >= sum(counts.values()) > 0


def truth(cell: str) -> bool:
    if cell.lower() not in TRUTHS:
        if FRACTION.fullmatch(cell) or cell.isdecimal():
            raise UnusableError(
                "is no verdict; write true or false, or name its column with --score if it holds "
                "points, or with --column passes=HEADER if it counts trials"
            )
        raise UnusableError("is no verdict; write true or false, or leave it blank")
    return TRUTHS[cell.lower()]
