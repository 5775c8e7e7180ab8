"""Rows, numbers and verdicts as spreadsheets write them. Nothing ambiguous is guessed."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator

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
PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'\s])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")


def text_of(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line_no = content.count(b"\n", 0, error.start) + 1
        raise UnusableError(f'is not UTF-8 text (line {line_no}); save it as "CSV UTF-8"') from None


def rows(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that hold anything."""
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
    return float(cell.replace(",", "."))


def truth(cell: str) -> bool:
    if cell.lower() not in TRUTHS:
        raise UnusableError("is no verdict; write true or false, or leave it blank")
    return TRUTHS[cell.lower()]
