"""Which attempt a row is. Rows have no ids, so a table is known by its cells, however saved."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256

from ingest.formats.table.cells import BLANKS, PLAIN, TRUTHS, number
from ingest.formats.table.layout import Table, folded, recognise
from ingest.source import UnusableError

PLACE = ("round", "arm", "lane", "task")
INDEX = re.compile(
    r"|#|index\d*|idx|row(no|nr|num|number|id)?|unnamed:\d+|(index)?level\d+|column0"
)


def attempt_keys(table: Table, mark: str | None) -> list[str]:
    """A key for each row of the body. Of the flags, only an arm that no column names is in it."""
    columns = dict(telling_columns(table, mark))
    if "arm" not in table.positions:
        columns["--arm"] = [table.supplied.get("arm", "")] * len(table.body)
    names = sorted(columns)
    rows = sorted(map("\0".join, zip(*(columns[name] for name in names), strict=True)))
    whole = sha256("\1".join([*names, *rows]).encode()).hexdigest()
    places = [as_names(table.cells(table.positions[f])) for f in PLACE if f in table.positions]
    return [
        sha256("\0".join(place).encode()).hexdigest()[:16]
        for place in zip([whole] * len(table.body), *places, strict=True)
    ]


def telling_columns(table: Table, mark: str | None) -> Iterator[tuple[str, list[str]]]:
    """Our fields, and any other figures, since `--score` may pick them. Notes do not count."""
    fields = {header: field for field, header in recognise(table.header).items()}
    naming = {table.positions.get(field) for field in (*PLACE, "model")}
    for at, header in enumerate(table.header):
        cells, name = table.cells(at), fields.get(header, f"other {folded(header)}")
        if at in naming:
            yield name, as_names(cells)
            continue
        plain = {cell: as_figure(cell, mark) for cell in set(cells)}
        values = set(plain.values()) - {""}
        are_figures = all(map(PLAIN.fullmatch, values)) and not is_index(header, values, len(cells))
        if values and (are_figures or header in fields or at in table.positions.values()):
            yield name, [plain[cell] for cell in cells]


def is_index(header: str, values: Collection[str], row_count: int) -> bool:
    """The row numbers that a data frame or a spreadsheet adds."""
    if INDEX.fullmatch(folded(header)):
        return True
    start = 0 if "0" in values else 1
    return all(str(n) in values for n in range(start, start + row_count))


def as_figure(cell: str, mark: str | None) -> str:
    """One spelling for each value. A spreadsheet keeps fewer digits than a program writes."""
    if (word := cell.lower()) in BLANKS:
        return ""
    if word in TRUTHS:
        return str(int(TRUTHS[word]))
    try:
        return f"{number(cell.strip('$ '), mark):.12g}"
    except UnusableError:
        return " ".join(cell.split())


def as_names(cells: Sequence[str]) -> list[str]:
    """Task 1 may be saved as 1.0 or 01. But where 1.1 and 1.10 both occur, they are two."""
    plain = {cell: as_name(cell) for cell in set(cells)}
    is_clear = len(set(plain.values())) == len(plain)
    return [plain[cell] for cell in cells] if is_clear else list(cells)


def as_name(cell: str) -> str:
    if cell.lower() in ("true", "false"):
        return str(int(TRUTHS[cell.lower()]))
    if digits := re.fullmatch(r"0*(\d+)(?:[.,](\d*?)0*)?", cell):
        return f"{digits[1]}.{digits[2]}" if digits[2] else digits[1]
    return cell
