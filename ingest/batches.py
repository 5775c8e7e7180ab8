"""Turn pieces into typed rows. The same bytes and labels always give the same rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from ingest import lines, readers
from ingest.columns import BATCH, row_of
from ingest.fields import Event
from ingest.readers import protocol_stream
from ingest.source import Piece, UnusableError
from ingest.validation import Problem

READERS_VERSION = 1
"""Raised whenever a reader gives other rows for the same bytes."""


def read(pieces: Sequence[Piece]) -> list[pa.Table]:
    """Tables in the `BATCH` schema. All rows of a piece are in one table, together and in order."""
    streams = {}
    rows: list[dict[str, Any]] = []
    for position, piece in enumerate(pieces):
        if piece.reader == "protocol_stream":
            streams[position] = piece
        else:
            rows += ({**row, "piece": position} for row in rows_of(piece))
    tables = [pa.Table.from_pylist(rows, BATCH)]
    return [*tables, protocol_stream.read_all(streams)] if streams else tables


def rows_of(piece: Piece) -> Iterator[dict[str, Any]]:
    return line_rows(piece) if piece.line_runs is not None else document_rows(piece)


def document_rows(piece: Piece) -> Iterator[dict[str, Any]]:
    """The first row holds the document's bytes."""
    try:
        readings = list(readers.load(piece.reader).read(piece.content, piece))
    except UnusableError as error:
        readings = [(1, Problem(str(error)))]
    for position, (line_no, found) in enumerate(readings):
        row = as_row(found, piece, "document")
        yield {**row, "line_no": line_no, "raw": None if position else piece.content}


def line_rows(piece: Piece) -> Iterator[dict[str, Any]]:
    """The first row of each line holds its bytes. Lines are read alone, so a stream can grow."""
    reader = readers.load(piece.reader)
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
