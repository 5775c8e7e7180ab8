"""Type the lines of lanes' streams, many files at once and with no Python for each line."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingest import lines
from ingest.columns import BATCH, as_batch
from ingest.parsing import parse_time
from ingest.source import Piece

TYPING = files(__package__).joinpath("streams.sql").read_text(encoding="utf-8")


@cache
def database() -> duckdb.DuckDBPyConnection:
    """It has no threads of its own, since each batch already runs in one."""
    return duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})


def read_all(pieces: Mapping[int, Piece]) -> pa.Table:
    """The rows of these pieces, which are keyed by their position in the batch."""
    raw = pa.chunked_array([lines.split(piece.content) for piece in pieces.values()])
    with database().cursor() as cursor:
        cursor.execute("set timezone = 'UTC'")
        cursor.register("stream_lines", pa.table({"raw": raw}))
        typed = cursor.sql(TYPING).to_arrow_table()

    owner = np.repeat(np.arange(len(pieces)), [len(chunk) for chunk in raw.chunks])

    def label(name: str) -> pa.Array:
        return pa.array([piece.labels.get(name) for piece in pieces.values()], "string").take(owner)

    columns = dict(zip(typed.column_names, typed.columns, strict=True)) | {
        "piece": pa.array(list(pieces), pa.int32()).take(owner),
        "line_no": np.concatenate([lines.expand(p.line_runs or ()) for p in pieces.values()]),
        "raw": raw,
        "arm": label("arm"),
        "lane_id": label("lane_id"),
        "task_id": pc.coalesce(typed["task_id"], label("task_id")),
        "occurred_at": pc.coalesce(typed["occurred_at"], unusual_times(typed["unusual_time"])),
    }
    return as_batch(pa.table(columns))


def unusual_times(spellings: pa.ChunkedArray) -> pa.Array:
    """The rare spellings that DuckDB does not know, such as 20260513T232136Z."""
    distinct = spellings.unique()
    times = pa.array(map(parse_time, distinct.to_pylist()), BATCH.field("occurred_at").type)
    return times.take(pc.index_in(spellings, distinct))
