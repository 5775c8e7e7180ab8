"""Read a CSV of prices: a row for each model, in dollars for a million tokens."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from ingest.formats.table import cells
from ingest.records import Document, PriceSet
from ingest.source import Piece, UnusableError
from ingest.validation import Reading, strictly

HEADERS = {
    "model": r"model( name| id)?",
    "input": r"input|prompt",
    "cache_write": r"cached? (writes?|creation)( input)?",
    "cached_input": r"cached( input)?|cached? (reads?|hits?)( input)?",
    "output": r"output|completion",
}
UNIT = re.compile(r"\(.*\)|\b(usd|price|per|(million|1?m(tok)?)( tokens)?)\b")
"""Not `tokens` or `cost` alone, which a table of results has too."""
CURRENCY = re.compile(r"^(US)?\$\s*|\s*(\$|USD)$", re.IGNORECASE)
REQUIRED = ("model", "input", "output")
LEADING_ROWS = 10


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    yield 1, Document()
    yield from prices_in(content)


def prices_in(content: bytes) -> list[tuple[int, PriceSet]]:
    """One bad row refuses the file, since a list with a hole would price only part of a study."""
    if content.startswith(b"PK\x03\x04"):
        raise UnusableError('is a workbook; save it as "CSV UTF-8"')
    text = cells.text_of(content)
    delimiter, header_line, fields = header_of(text)
    rows = [
        (line_no, [CURRENCY.sub("", cell) for cell in row])
        for line_no, row in cells.closed_rows(text, delimiter)
        if line_no > header_line and not row[0].startswith("#")
    ]
    said = [(line_no, cells_by_field(line_no, row, fields)) for line_no, row in rows]
    figures = (cell for _, row in said for field, cell in row.items() if field != "model")
    mark = cells.decimal_mark(figures, delimiter)
    found: dict[str, tuple[int, PriceSet]] = {}
    for line_no, row in said:
        price = price_of(line_no, row, mark)
        first_line, first = found.setdefault(price.model.lower(), (line_no, price))
        if first != price.model_copy(update={"model": first.model}):
            raise UnusableError(
                f"prices {price.model} on lines {first_line} and {line_no}; keep one"
            )
    if not found:
        raise UnusableError("has a header and no prices")
    return list(found.values())


def header_of(text: str) -> tuple[str, int, list[str | None]]:
    """The delimiter, the header's line, and the field that each column holds."""
    for delimiter in ",;\t":
        for line_no, row in islice(cells.rows(text, delimiter), LEADING_ROWS):
            fields = list(map(field_of, row))
            if set(REQUIRED) <= set(fields):
                if twice := next((f for f in HEADERS if fields.count(f) > 1), None):
                    raise UnusableError(f"has two columns for {twice}; keep one")
                return delimiter, line_no, fields
    raise UnusableError(f"has no header of prices. Its first line should be {','.join(HEADERS)}")


def field_of(header: str) -> str | None:
    words = " ".join(re.findall(r"[a-z0-9]+", UNIT.sub("", header.lower().replace("_", " "))))
    return next((field for field, names in HEADERS.items() if re.fullmatch(names, words)), None)


def cells_by_field(line_no: int, row: list[str], fields: list[str | None]) -> dict[str, str]:
    if any(row[len(fields) :]):
        raise UnusableError(
            f"has more cells on line {line_no} than its header; write decimals with a point"
        )
    if len(row) < len(fields) and any(fields[len(row) :]) and fields[len(row) - 1] != "output":
        raise UnusableError(f"has too few cells on line {line_no}; keep the commas of blank ones")
    pairs = zip(fields, row, strict=False)
    return {field: cell for field, cell in pairs if field and cell.lower() not in cells.BLANKS}


def price_of(line_no: int, row: dict[str, str], mark: str | None) -> PriceSet:
    values: dict[str, str | float] = {}
    for field, cell in row.items():
        try:
            values[field] = cell if field == "model" else cells.number(cell, mark)
        except UnusableError as error:
            raise UnusableError(f'has {field} "{cell}" on line {line_no}, which {error}') from error
    try:
        return strictly(PriceSet, values)
    except UnusableError as error:
        raise UnusableError(f"has a row on line {line_no} that {error}") from error
