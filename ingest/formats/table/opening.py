"""Which files may be tables of results, and their cells."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ingest import files
from ingest.formats.table.cells import Grid, closed_rows, text_of
from ingest.formats.table.headers import GROUPS, MAIN, folded, locate, names_of, recognise
from ingest.source import Given, Skipped, UnusableError

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
LEDGER_COLUMNS = {"seq", "kind", "source_path", "body"}
PRICE_COLUMNS = {"model", "input", "output"}


class Sheet(NamedTuple):
    grid: Grid
    labels: dict[str, Any]
    """How to find the same cells again. Parquet has no delimiter."""
    is_meant: bool
    """Its header is that of results, so it is a failure, even in a folder, if it cannot be read."""


def sheet_at(path: Path, given: Given) -> Sheet | Skipped | None:
    suffix = Path(files.plain_name(path)).suffix.lower()
    chosen = [name for field, name in given.columns.items() if field not in GROUPS]
    chosen += filter(None, [given.score])
    if suffix in WORKBOOKS:
        return Skipped(str(path), 'is a workbook; save its sheet of results as "CSV UTF-8"')
    if suffix in (".parquet", ".pq"):
        return parquet_sheet(path, chosen)
    return text_sheet(path, chosen) if suffix in (".csv", ".tsv") else None


def text_sheet(path: Path, chosen: Sequence[str]) -> Sheet | Skipped | None:
    text = text_of(files.read_document(path))
    if not (located := locate(text, chosen)):
        return None
    delimiter, (header_line, header) = located
    names = set(map(folded, header)) - {""}
    if names >= PRICE_COLUMNS and "task" not in recognise(header):
        return Skipped(str(path), "is a list of prices, not of results; give it to `prices`")
    is_meant = len(names & (names_of(MAIN) | set(map(folded, chosen)))) > 1
    try:
        grid = grid_from(text, delimiter, header_line)
    except UnusableError as error:
        if is_meant:
            raise
        return Skipped(str(path), str(error))
    labels = {"delimiter": delimiter, "header_line": header_line}
    return Sheet(grid, labels, is_meant) if grid.body else None


def parquet_sheet(path: Path, chosen: Sequence[str]) -> Sheet | Skipped | None:
    """Data sets are kept as Parquet too, and have tasks, so it takes a verdict to mean results."""
    from ingest.formats.table import parquet

    is_meant = False
    try:
        header = parquet.header_of(path)
        if set(header) >= LEDGER_COLUMNS:
            return Skipped(str(path), "is part of a ledger; `export` that, and ingest the export")
        names = set(map(folded, header))
        if not names & (names_of(MAIN) | set(map(folded, chosen))):
            return None
        is_meant = all(names & names_of(f) for f in (["task"], ["passed", "score", "passes"]))
        grid = parquet.grid_of(files.read_document(path))
    except UnusableError as error:
        if is_meant:
            raise
        return Skipped(str(path), str(error))
    return Sheet(grid, {"delimiter": None}, is_meant) if grid.body else None


def grid_in(content: bytes, labels: Mapping[str, Any]) -> Grid:
    if labels["delimiter"]:
        return grid_from(text_of(content), labels["delimiter"], labels["header_line"])
    from ingest.formats.table import parquet

    return parquet.grid_of(content)


def masker(labels: Mapping[str, Any]) -> Callable[[bytes], tuple[bytes, int]] | None:
    if labels.get("delimiter"):
        return None
    from ingest.formats.table import parquet

    return parquet.masked


def grid_from(text: str, delimiter: str, header_line: int) -> Grid:
    """Files that were joined end to end repeat their header."""
    (_, header), *rest = (row for row in closed_rows(text, delimiter) if row[0] >= header_line)
    body = [row for row in rest if row[1] != header]
    for _, cells in body:
        cells += [""] * (len(header) - len(cells))
    return Grid(header, body)
