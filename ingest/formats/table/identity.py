"""Which attempt a row is. Rows have no ids, so a table is known by its cells, however saved."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256

from ingest.formats.table.cells import (
    BLANKS,
    FRACTION,
    TRUTHS,
    is_figure,
    is_mostly,
    number_or_none,
)
from ingest.formats.table.extras import is_summary
from ingest.formats.table.headers import CACHE, INDEX, MAIN, folded, recognise
from ingest.formats.table.layout import Record, Table
from ingest.formats.table.shapes import Shape
from ingest.formats.table.wide import Wide

PLACE = ("round", "arm", "lane", "task")


class Keys:
    """Of the flags, only an arm that no column names is in a key: two arms may have equal cells."""

    def __init__(self, shape: Shape) -> None:
        table, wide = without_totals(shape), shape.wide
        columns = sorted(telling_columns(table, wide))
        rows = sorted(map("\0".join, zip(*(cells for _, cells in columns), strict=True)))
        arm = "" if "arm" in table.positions else table.supplied.get("arm", "")
        self.whole = digest("\1".join([arm, *(name for name, _ in columns), *rows]))
        places = [
            as_names(table.grid.column(table.positions[f])) for f in PLACE if f in table.positions
        ]
        self.places = {
            line_no: "\0".join(place)
            for (line_no, _), *place in zip(table.grid.body, *places, strict=True)
        }

    def of(self, record: Record) -> str:
        return digest(f"{self.whole}\1{self.places[record.line_no]}\1{record.part}")


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def without_totals(shape: Shape) -> Table:
    if not (wide := shape.wide):
        return shape.table
    body = [row for row in shape.table.grid.body if row[0] not in wide.summaries]
    return replace(shape.table, grid=shape.table.grid._replace(body=body))


def telling_columns(table: Table, wide: Wide | None) -> Iterator[tuple[str, list[str]]]:
    """Our fields, and any other figures, since `--score` may pick them. Notes do not count."""
    header = table.grid.header
    fields = {name: field for field, name in recognise(header, MAIN | CACHE).items()}
    naming = {table.positions.get(field) for field in (*PLACE, "model")}
    used = {at for field, at in table.positions.items() if field != "score"}
    used.update(wide.columns if wide else ())
    names = [fields.get(name, f"other {folded(name)}") for name in header]
    for at, name in enumerate(names):
        cells = table.grid.column(at)
        if wide and at not in used and is_summary(header[at], cells):
            continue
        if names.count(name) > 1:
            name += header[at].casefold()
        if at in naming:
            yield name, as_names(cells)
            continue
        plain = {cell: as_figure(cell, table.labels["decimal_mark"]) for cell in set(cells)}
        if (values := set(plain.values()) - {""}) and (
            header[at] in fields
            or at in used
            or (is_mostly(is_figure, cells) and not is_index(header[at], values, len(cells)))
        ):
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
    if (value := number_or_none(cell.strip("$ "), mark)) is not None:
        return f"{value:.12g}"
    if fraction := FRACTION.fullmatch(cell):
        return "/".join(as_figure(part, mark) for part in fraction.groups())
    return " ".join(cell.split())


def as_names(cells: Sequence[str]) -> list[str]:
    """Task 1 may be saved as 1.0 or 01. But where 1.1 and 1.10 both occur, they are two."""
    plain = {cell: as_name(cell) for cell in set(cells)}
    is_clear = len(set(plain.values())) == len(plain)
    return [plain[cell] for cell in cells] if is_clear else list(cells)


def as_name(cell: str) -> str:
    if cell.lower() in ("true", "false"):
        return str(int(TRUTHS[cell.lower()]))
    if digits := re.fullmatch(r"(\d++)[.,]?(\d*)", cell):
        return f"{digits[1].lstrip('0') or 0}.{digits[2]}".rstrip("0").rstrip(".")
    return cell
