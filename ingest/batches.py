"""Turn pieces into typed rows. The same bytes and labels always give the same rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
from pydantic_core import from_json, to_json

from ingest import lines
from ingest.columns import BATCH, row_of
from ingest.configurations import digest_of
from ingest.events import VOCABULARY
from ingest.fields import Event
from ingest.formats import FORMATS
from ingest.parsing import object_or_empty
from ingest.source import Piece, UnusableError
from ingest.validation import Problem

RESULTS = {"check_result", "task_result", "adjudication"}
HASHED_LINES = VOCABULARY.keys() - {"tool_call"}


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
    kinds = {row["kind"] for row in rows}
    if "attempt_seen" not in kinds and kinds & RESULTS:
        add_hash(rows[0], piece.content)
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
        if rows and rows[0]["kind"] in HASHED_LINES:
            add_hash(rows[0], raw)
        for position, row in enumerate(rows or [{"kind": "line"}]):
            yield {**row, "line_no": line_no, "raw": None if position else raw}


def add_hash(row: dict[str, Any], content: bytes) -> None:
    """Results with no ids are known by their file's content, however it is spaced or ordered."""
    if said := object_or_empty(content):
        content_hash = int(digest_of(said, 10), 16)
        row["body"] = to_json(from_json(row.get("body") or "{}") | {"content_hash": content_hash})


def as_row(found: Event | Problem, piece: Piece, container: str) -> dict[str, Any]:
    if isinstance(found, Problem):
        return {"kind": container, "problem": found.cause, "lane_id": piece.labels.get("lane_id")}
    row = row_of(found)
    if "lane_id" in row and "arm" not in row and row["kind"] != "adjudication":
        row["arm"] = piece.labels.get("arm")
    return row
