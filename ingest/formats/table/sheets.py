"""A CSV or TSV with a row per lane and task. The file is one round, unless it names several."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ingest import events, files
from ingest.formats.table.cells import Row, decimal_mark, rows, text_of
from ingest.formats.table.identity import attempt_keys
from ingest.formats.table.layout import FLAGS, HEADERS, Table, locate, recognise
from ingest.formats.table.rows import RowReader, stated
from ingest.records import Document
from ingest.source import Given, Piece, Source, Stated, UnusableError
from ingest.validation import Problem, Reading, leniently, suggestion


def find(path: Path, head: bytes, given: Given) -> list[Source] | None:
    name = Path(files.plain_name(path))
    if name.suffix.lower() not in (".csv", ".tsv"):
        return None
    text = text_of(files.read_document(path))
    if not (located := locate(text, given.columns)):
        return None
    labels = layout(text, *located) | choices(given)
    table = Table.of(text, labels)
    if not table.body:
        return None
    check(table, given)
    named = sorted(table.column("round"))
    shares: dict[str | None, set[Stated]] = {None: set()}
    if len(named) > 1:
        shares = {share: set() for share in named}
    for _, said, fault in table.records():
        if not fault:
            shares[said["round"] if len(named) > 1 else None].add(stated(said))
    return [
        Source(
            round_id=given.round_id or share or (named[0] if named else name.stem),
            path=name.name,
            reader="table",
            origin=str(path),
            load=partial(files.read_document, path),
            labels=labels | {"share": share},
            is_loose=True,
            lanes=sorted({result.lane_id for result in results}),
            results=results,
        )
        for share, results in shares.items()
    ]


def layout(text: str, delimiter: str, header: Row) -> dict[str, Any]:
    """The labels that follow from the bytes."""
    header_line, names = header
    columns = recognise(names)
    # A model called 4.5 says nothing of how the table writes its numbers.
    naming = {columns.get(field) for field in ("round", "model", *FLAGS)}
    figures = (
        cell
        for line_no, cells in rows(text, delimiter)
        for name, cell in zip(names, cells, strict=False)
        if line_no > header_line and name not in naming
    )
    return {
        "delimiter": delimiter,
        "header_line": header_line,
        "decimal_mark": decimal_mark(figures, delimiter),
        "columns": columns,
    }


def choices(given: Given) -> dict[str, Any]:
    """The labels that follow from flags. Each holds until the operator says otherwise."""
    labels: dict[str, Any] = {**given.labels()}
    labels |= {f"{field}_column": None for field, key in FLAGS.items() if key in labels}
    for field, header in given.columns.items():
        if field not in HEADERS:
            hint = suggestion(field, HEADERS)
            raise UnusableError(f"--column has no field {field}{hint}; use {', '.join(HEADERS)}")
        labels[f"{field}_column"] = header
    return labels | ({"design": given.design} if given.design else {})


def check(table: Table, given: Given) -> None:
    columns = f"Its columns are {', '.join(filter(None, table.header))}"
    if not table.has("task"):
        raise UnusableError(
            "has no task column. A table needs a row per lane and task, as totals per run cannot "
            f"be compared task by task. Name it with --column task=HEADER. {columns}"
        )
    if not (table.has("passed") or table.has("score")):
        raise UnusableError(
            f"has no verdict; give --column passed=HEADER or --column score=HEADER. {columns}"
        )
    if not table.has("arm"):
        raise UnusableError(f"has no arm column; give --arm or --column arm=HEADER. {columns}")
    for field in [*table.supplied, *(["round"] if given.round_id else [])]:
        if (count := len(table.column(field))) > 1:
            raise UnusableError(f"names {count} {field}s, and --{field} would merge them")


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    labels, share = piece.labels, piece.labels["share"]
    table = Table.of(text_of(content), labels)
    mark, run_no = labels["decimal_mark"], labels.get("run_no")
    reader = RowReader(mark, f"~{run_no}" if run_no else "")
    yield 1, Document()
    design = labels.get("design", "independent")
    yield from leniently(events.RoundOpened, 1, "the table", design=design)
    for (line_no, said, fault), key in zip(table.records(), attempt_keys(table, mark), strict=True):
        if share and said.get("round", share) != share:
            continue
        try:
            if fault:
                raise UnusableError(fault)
            yield from reader.read(line_no, said, key)
        except UnusableError as error:
            yield line_no, Problem(f"the row {error}")
