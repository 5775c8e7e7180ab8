"""Give a view the rows that no SQL could read: those in archives, XML and nested documents."""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from typing import Any

import pyarrow as pa

from ingest.formats import traits_of
from ingest.source import Piece, UnusableError
from ingest.unpacked import ROWS

PLACE = [("seq", pa.int64()), ("source_seq", pa.int64()), ("part_no", pa.int64())]


def unpacked(function: str, documents: Iterable[tuple[Any, ...]]) -> pa.Table:
    """What this function of each document's format finds in it."""
    own = (field.name for field in fields(ROWS[function]))
    schema = pa.schema([*PLACE, *((n, pa.bool_() if n[:3] == "is_" else pa.string()) for n in own)])
    tables = [schema.empty_table()]
    for seq, source_seq, path, reader, entry, content in documents:
        piece = Piece(reader, path, json.loads(entry)["labels"], bytes(content), None)
        find = getattr(traits_of(reader).module, function, lambda *_: ())
        with suppress(UnusableError):  # It was named when it arrived, and is among the `problems`.
            rows = [
                {"seq": seq, "source_seq": source_seq, "part_no": part_no, **vars(row)}
                for part_no, row in enumerate(find(piece.content, piece), 1)
            ]
            tables.append(pa.Table.from_pylist(rows, schema))
    return pa.concat_tables(tables).combine_chunks()
