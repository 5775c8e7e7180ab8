"""Turn pieces into typed rows. The same bytes and labels always give the same rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from ingest import lines
from ingest.columns import BATCH, row_of
from ingest.fields import Event
from ingest.formats import FORMATS
from ingest.source import Piece, UnusableError
from ingest.validation import Problem


def read(pieces: Sequence[Piece]) -> list[pa.Table]:
    """Tables in the `BATCH` schema. All rows of a piece are in one table, together and in order."""
    in_bulk: dict[str, dict[int, Piece]] = {}
    rows: list[dict[str, Any]] = []
    for position, piece in enumerate(pieces):
        if hasattr(FORMATS[piece.reader].module, "read_all"):
            in_bulk.setdefault(piece.reader, {})[position] = piece
        else:
            rows += ({**row, "piece": position} for row in rows_of(piece))
    tables = [FORMATS[reader].module.read_all(own) for reader, own in in_bulk.items()]
    return [pa.Table.from_pylist(rows, BATCH), *tables]


def rows_of(piece: Piece) -> Iterator[dict[str, Any]]:
    return line_rows(piece) if piece.line_runs is not None else document_rows(piece)


def document_rows(piece: Piece) -> Iterator[dict[str, Any]]:
    """The first row holds the document's bytes."""
    try:
        readings = FORMATS[piece.reader].module.read(piece.content, piece)
        # Events are not kept: the garbage collector would walk them all, again and again.
        rows = [as_row(found, piece, "document") | {"line_no": at} for at, found in readings]
    except UnusableError as error:
        rows = [as_row(Problem(str(error)), piece, "document") | {"line_no": 1}]
    for position, row in enumerate(rows):
        yield {**row, "raw": None if position else piece.content}


def line_rows(piece: Piece) -> Iterator[dict[str, Any]]:
    """The first row of each line holds its bytes. Lines are read alone, so a stream can grow."""
    reader = FORMATS[piece.reader].module
    numbers = lines.expand(piece.line_runs or ()).tolist()
    for line_no, raw in zip(numbers, lines.split(piece.content).to_pylist(), strict=True):
        if not raw.lstrip(b"\xef\xbb\xbf").strip():
            yield {"kind": "blank", "line_no": line_no, "raw": raw}
            continue
        try:
            rows = [as_row(found, piece, "line") for _, found in reader.read(raw, piece)]
        except UnusableError as error:
            rows = [as_row(Problem(str(error)), piece, "line")]
        for position, row in enumerate(rows or [{"kind": "line"}]):
            yield {**row, "line_no": line_no, "raw": None if position else raw}


def as_row(found: Event | Problem, piece: Piece, container: str) -> dict[str, Any]:
    if isinstance(found, Problem):
        return {"kind": container, "problem": found.cause, "lane_id": piece.labels.get("lane_id")}
    row = row_of(found)
    if "lane_id" in row and "arm" not in row and row["kind"] != "adjudication":
        row["arm"] = piece.labels.get("arm")
    return row
