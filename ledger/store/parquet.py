"""The table's columns, and how rows become Parquet files."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ingest.columns import READINGS
from ledger.store.chain import sha256
from ledger.store.location import Location
from ledger.store.snapshot import NewFile

PLACEMENT = pa.schema(
    [
        ("commit_no", pa.int64()),
        ("seq", pa.int64()),
        ("source_seq", pa.int64()),
        ("round_id", pa.string()),
        ("source_path", pa.string()),
        ("revision", pa.int64()),
    ]
)
ROWS = pa.unify_schemas([PLACEMENT, READINGS])
TABLE = ROWS.append(pa.field("shelf", pa.string()))

LOGGED_KINDS = ("call_seen", "usage_seen", "run_seen", "tool_offered")
LINE_KINDS = pa.array(["stream_event", "tool_call", *LOGGED_KINDS, "line", "blank"])

RARELY_REPEATED = ("seq", "raw", "body", "command", "occurred_at", "event_id", "proof_ref", "files")
ROW_GROUP_ROWS = 65_536


def shelve(rows: pa.Table) -> dict[str, pa.Table]:
    is_line = pc.is_in(rows["kind"], LINE_KINDS)
    if pc.all(is_line).as_py():
        return {"lines": rows}
    return {"lines": rows.filter(is_line), "facts": rows.filter(pc.invert(is_line))}


def write(location: Location, shelf: str, rows: pa.Table) -> NewFile:
    sink = pa.BufferOutputStream()
    pq.write_table(
        rows,
        sink,
        row_group_size=ROW_GROUP_ROWS,
        compression="zstd",
        use_dictionary=[path for path in leaf_paths() if path.split(".")[0] not in RARELY_REPEATED],
        column_encoding={"seq": "DELTA_BINARY_PACKED", "occurred_at": "DELTA_BINARY_PACKED"},
        write_statistics=["commit_no", "seq", "source_seq", "round_id", "kind", "problem"],
        store_schema=False,
    )
    content = memoryview(sink.getvalue())
    name = f"shelf={shelf}/{pc.min(rows['seq']).as_py():012}-{uuid4().hex[:12]}.parquet"
    location.write(name, content)
    pa.default_memory_pool().release_unused()
    return NewFile(name, shelf, len(content), sha256(content), statistics(rows))


def statistics(rows: pa.Table) -> dict[str, Any]:
    """What the log says of a file, so that readers can skip it."""
    ranges = {column: pc.min_max(rows[column]).as_py() for column in ("round_id", "commit_no")}
    return {
        "numRecords": len(rows),
        "minValues": {column: found["min"] for column, found in ranges.items() if found["min"]},
        "maxValues": {column: found["max"] for column, found in ranges.items() if found["max"]},
        "nullCount": {column: rows[column].null_count for column in ranges},
    }


def read_together(contents: Iterable[bytes]) -> pa.Table:
    tables = [pq.ParquetFile(pa.BufferReader(content)).read().cast(ROWS) for content in contents]
    return pa.concat_tables(tables).sort_by("seq")


def leaf_paths() -> list[str]:
    nested = ["scores.list.element.dimension", "scores.list.element.points"]
    return [*ROWS.names, *nested, "mentions.list.element.role", "mentions.list.element.item"]
