"""Give stored bytes their rows: first the source's entry, then what the reader finds in it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ingest import batches
from ingest.columns import BATCH, READINGS
from ledger.store.chain import Entry, Stored
from ledger.store.parquet import ROWS

LEDGER_WIDE_KINDS = pa.array(["configuration_seen"])


@dataclass(frozen=True)
class Batch:
    """Rows that have been read, and wait for their place in the ledger's order."""

    entries: list[Entry]
    readings: list[pa.Table]

    @classmethod
    def read(cls, stored: Sequence[Stored]) -> Batch:
        pieces = [entry.piece(content) for entry, content in stored]
        return cls([entry for entry, _ in stored], batches.read(pieces))

    def __len__(self) -> int:
        return len(self.entries) + sum(map(len, self.readings))

    def numbered(self, commit_no: int, first_seq: int) -> list[pa.Table]:
        """Tables in the stored schema, whose rows between them take up `len(self)` numbers."""
        count = len(self.entries)
        owners = [table["piece"].to_numpy() for table in self.readings]
        sizes = 1 + sum(np.bincount(owner, minlength=count) for owner in owners)
        source_seqs = first_seq + np.cumsum(sizes) - sizes
        places = pa.table(
            {
                "commit_no": np.full(count, commit_no),
                "source_seq": source_seqs,
                "round_id": pa.array([entry.round_id for entry in self.entries], pa.string()),
                "source_path": [entry.path for entry in self.entries],
                "revision": [entry.revision for entry in self.entries],
            }
        )
        records = [{"kind": "source", "body": entry.as_json()} for entry in self.entries]
        tables = [joined(places, source_seqs, pa.Table.from_pylist(records, BATCH))]
        for table, owner in zip(self.readings, owners, strict=True):
            position = np.arange(len(owner)) - np.searchsorted(owner, owner)
            tables.append(joined(places.take(owner), source_seqs[owner] + 1 + position, table))
        return tables


def joined(places: pa.Table, seqs: NDArray[np.int64], readings: pa.Table) -> pa.Table:
    columns = places.add_column(1, "seq", [seqs]).columns + readings.select(READINGS.names).columns
    return with_ledger_wide_rows(pa.table(columns, schema=ROWS), readings["kind"])


def with_ledger_wide_rows(rows: pa.Table, kinds: pa.ChunkedArray) -> pa.Table:
    """Rows of no round are seen by a report on any round."""
    rounds = pc.if_else(pc.is_in(kinds, LEDGER_WIDE_KINDS), None, rows["round_id"])
    return rows.set_column(ROWS.get_field_index("round_id"), ROWS.field("round_id"), rounds)
