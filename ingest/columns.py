"""The columns that a reader fills, and how an event is laid out in them."""

from __future__ import annotations

from typing import Any

import pyarrow as pa
from pydantic_core import to_json

from ingest.fields import Event

READINGS = pa.schema(
    [
        ("line_no", pa.int64()),
        ("raw", pa.large_binary()),
        ("kind", pa.string()),
        ("problem", pa.string()),
        ("arm", pa.string()),
        ("lane_id", pa.string()),
        ("task_id", pa.string()),
        ("repo_id", pa.string()),
        ("event_id", pa.string()),
        ("event_type", pa.string()),
        ("type_key", pa.string()),
        ("event_schema", pa.string()),
        ("event_source", pa.string()),
        ("occurred_at", pa.timestamp("us", "UTC")),
        ("tool", pa.string()),
        ("command", pa.string()),
        ("exit_code", pa.int64()),
        ("proof_ref", pa.string()),
        ("files", pa.list_(pa.string())),
        # Lists are typed because no SQL that unpacks a JSON list runs on every engine.
        ("scores", pa.list_(pa.struct([("dimension", pa.string()), ("points", pa.float64())]))),
        ("mentions", pa.list_(pa.struct([("role", pa.string()), ("item", pa.string())]))),
        ("body", pa.string()),
    ]
)
BATCH = READINGS.append(pa.field("piece", pa.int32()))
"""Readings, and the position in the batch of the piece that each came from."""

COLUMN_NAMES = frozenset(READINGS.names)
ONLY_IN_RAW = frozenset({"round_id", "notes", "extra"})
CONTAINERS = frozenset({dict, list})
NUMBERED = frozenset({"findings", "expected_findings"})
"""Lists whose order counts. They go to `body`, each item with its number."""


def as_batch(rows: pa.Table) -> pa.Table:
    """The columns of `BATCH`, with nulls in those that the rows lack."""
    own = dict(zip(rows.column_names, rows.columns, strict=True))
    columns = [own[c.name] if c.name in own else pa.nulls(len(rows), c.type) for c in BATCH]
    return pa.table(columns, schema=BATCH)


def row_of(event: Event) -> dict[str, Any]:
    """A field goes to the column of its name. Other lists go to `mentions`, the rest to `body`."""
    row: dict[str, Any] = {"kind": event.event_type}
    body: dict[str, Any] = {}
    for name, value in vars(event).items():
        if value is None or name in ONLY_IN_RAW:
            continue
        if type(value) not in CONTAINERS:
            (row if name in COLUMN_NAMES else body)[name] = value
        elif isinstance(value, dict):
            row["scores"] = list(value.items())
        elif name in COLUMN_NAMES:
            row[name] = value
        elif name in NUMBERED:
            body[name] = [{"item_no": no, "item": item} for no, item in enumerate(value, 1)]
            body[f"{name}_count"] = len(value)
        else:
            row.setdefault("mentions", []).extend([(name, item) for item in value])
            body[f"{name}_count"] = len(value)
    if body:
        row["body"] = to_json(body)
    return row
