"""Turn pieces into typed rows. The same bytes and labels always give the same rows."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from io import BytesIO
from typing import Any

import pyarrow as pa
from pydantic_core import from_json, to_json

from ingest import lines
from ingest.columns import BATCH, as_batch, row_of
from ingest.configurations import digest_of
from ingest.events import VOCABULARY
from ingest.fields import Event
from ingest.formats import FORMATS
from ingest.parsing import object_or_empty
from ingest.source import Piece, UnusableError
from ingest.validation import Problem

RESULTS = {"check_result", "task_result", "adjudication"}
HASHED_LINES = VOCABULARY.keys() - {"tool_call"}
BLANK = re.compile(rb"[\xef\xbb\xbf]*\s*")
SIZE = pa.field("size", pa.int64())


def read(pieces: Sequence[Piece], call: Callable[..., pa.Table] = operator.call) -> list[pa.Table]:
    """Tables in the `BATCH` schema. All rows of a piece are in one table, together and in order.

    `call` may take the part that Python does to another process.
    """
    in_bulk: dict[str, dict[int, Piece]] = {}
    singly: dict[int, Piece] = {}
    for position, piece in enumerate(pieces):
        is_bulk = FORMATS[piece.reader].reads_in_bulk
        (in_bulk.setdefault(piece.reader, {}) if is_bulk else singly)[position] = piece
    tables = [FORMATS[reader].module.read_all(own) for reader, own in in_bulk.items()]
    if singly:
        sent = {at: replace(piece, content=bytes(piece.content)) for at, piece in singly.items()}
        tables.append(with_bytes(call(typed, sent), singly.values()))
    return tables


def typed(pieces: Mapping[int, Piece]) -> pa.Table:
    """Only the columns that some row fills. In place of its bytes, a row has their `size`."""
    rows = []
    for position, piece in pieces.items():
        for row in line_rows(piece) if piece.line_runs is not None else document_rows(piece):
            row["piece"] = position
            rows.append(row)
    filled = {"size"}.union(*rows)
    columns = pa.struct([column for column in (*BATCH, SIZE) if column.name in filled])
    return pa.Table.from_struct_array(pa.array(rows, columns))


def with_bytes(rows: pa.Table, pieces: Iterable[Piece]) -> pa.Table:
    """The rows of one long stream point into it, so that it is in memory only once."""
    contents = [piece.content for piece in pieces if not piece.is_shared]
    content = contents[0] if len(contents) == 1 else b"".join(contents)
    return as_batch(rows.append_column("raw", lines.cut(content, rows["size"].combine_chunks())))


def document_rows(piece: Piece) -> list[dict[str, Any]]:
    """The first row holds the document's bytes."""
    content = bytes(piece.content)
    try:
        readings = FORMATS[piece.reader].module.read(content, piece)
        # Events are not kept: the garbage collector would walk them all, again and again.
        rows = [as_row(found, piece, "document", at) for at, found in readings]
    except UnusableError as error:
        rows = [as_row(Problem(str(error)), piece, "document", 1)]
    kinds = {row["kind"] for row in rows}
    if "attempt_seen" not in kinds and kinds & RESULTS:
        add_hash(rows[0], content)
    if not piece.is_shared:
        rows[0]["size"] = len(piece.content)
    return rows


def line_rows(piece: Piece) -> Iterator[dict[str, Any]]:
    """The first row of each line holds its bytes. Lines are read alone, so a stream can grow."""
    read_line = FORMATS[piece.reader].module.read
    numbers = (no for first, last in piece.line_runs or () for no in range(first, last + 1))
    for line_no, raw in zip(numbers, BytesIO(piece.content), strict=True):
        if BLANK.fullmatch(raw):
            yield {"kind": "blank", "line_no": line_no, "size": len(raw)}
            continue
        try:
            rows = [as_row(found, piece, "line", line_no) for _, found in read_line(raw, piece)]
        except UnusableError as error:
            rows = [as_row(Problem(str(error)), piece, "line", line_no)]
        rows = rows or [{"kind": "line", "line_no": line_no}]
        if rows[0]["kind"] in HASHED_LINES:
            add_hash(rows[0], raw)
        rows[0]["size"] = len(raw)
        yield from rows


def add_hash(row: dict[str, Any], content: bytes) -> None:
    """Results with no ids are known by their file's content, however it is spaced or ordered."""
    if said := object_or_empty(content):
        content_hash = int(digest_of(said, 10), 16)
        row["body"] = to_json(from_json(row.get("body") or "{}") | {"content_hash": content_hash})


def as_row(found: Event | Problem, piece: Piece, container: str, line_no: int) -> dict[str, Any]:
    row: dict[str, Any]
    if isinstance(found, Problem):
        row = {"kind": container, "problem": found.cause, "lane_id": piece.labels.get("lane_id")}
    else:
        row = row_of(found)
        if "lane_id" in row and "arm" not in row and row["kind"] != "adjudication":
            row["arm"] = piece.labels.get("arm")
    row["line_no"] = line_no
    return row
