"""Give a view the rows that no SQL could read: those in archives, XML and nested documents."""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from ingest.formats import traits_of
from ingest.source import Piece, UnusableError
from ingest.unpacked import ROWS

if TYPE_CHECKING:
    import pyarrow as pa

ARROW_TYPES = {"bigint": "int64", "boolean": "bool", "varchar": "string"}


def columns(function: str) -> dict[str, str]:
    own = (field.name for field in fields(ROWS[function]))
    place = dict.fromkeys(("seq", "source_seq", "part_no"), "bigint")
    return place | {name: "boolean" if name.startswith("is_") else "varchar" for name in own}


def no_rows(function: str) -> str:
    """As SQL, which spares a ledger with no such documents the import of Arrow."""
    nulls = (f"cast(null as {kind}) as {name}" for name, kind in columns(function).items())
    return f"select {', '.join(nulls)} limit 0"


def unpacked(function: str, documents: Iterable[tuple[Any, ...]]) -> pa.Table:
    """What this function of each document's format finds in it."""
    import pyarrow as pa

    schema = pa.schema({name: ARROW_TYPES[kind] for name, kind in columns(function).items()})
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
