"""Give stored bytes their rows: first the source's entry, then what the reader finds in it."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ingest import batches
from ingest.columns import READINGS, as_batch
from ledger.store.parquet import ROWS
from ledger.store.parts import Part
from ledger.workers import Call

LEDGER_WIDE_KINDS = pa.array(["configuration_seen"])


@dataclass(frozen=True)
class Batch:
    """Rows that have been read, and wait for their place in the ledger's order."""

    parts: Sequence[Part]
    readings: list[pa.Table]

    @classmethod
    def read(cls, parts: Sequence[Part], call: Call = operator.call) -> Batch:
        return cls(parts, batches.read([part.piece for part in parts], call))

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """How many rows each part has."""
        counts = (np.bincount(each["piece"], minlength=len(self.parts)) for each in self.readings)
        return sum(counts, self._are_first.astype(np.int64))

    @cached_property
    def _are_first(self) -> NDArray[np.bool_]:
        return np.array([part.is_first for part in self.parts], np.bool_)

    def source_seqs(self, first_seq: int, open_seq: int) -> NDArray[np.int64]:
        """That of each part. `open_seq` is that of the source that the batch before ended in."""
        return np.maximum.accumulate(np.where(self._are_first, self._starts(first_seq), open_seq))

    def numbered(self, commit_no: int, first_seq: int, open_seq: int = 0) -> list[pa.Table]:
        """Tables in the stored schema, whose rows between them take up `sum(sizes)` numbers."""
        entries, starts = [part.entry for part in self.parts], self._starts(first_seq)
        places = pa.table(
            {
                "commit_no": np.full(len(entries), commit_no),
                "source_seq": self.source_seqs(first_seq, open_seq),
                "round_id": pa.array([entry.round_id for entry in entries], pa.string()),
                "source_path": [entry.path for entry in entries],
                "revision": [entry.revision for entry in entries],
            }
        )
        firsts = np.flatnonzero(self._are_first)
        bodies = pa.array([entries[at].as_json() for at in firsts], pa.string())
        records = as_batch(pa.table({"kind": pa.repeat("source", len(firsts)), "body": bodies}))
        tables = [joined(places.take(firsts), starts[firsts], records)]
        for table in self.readings:
            owner = table["piece"].to_numpy()
            position = np.arange(len(owner)) - np.searchsorted(owner, owner)
            seqs = (starts + self._are_first)[owner] + position
            tables.append(joined(places.take(owner), seqs, table))
        return tables

    def _starts(self, first_seq: int) -> NDArray[np.int64]:
        return first_seq + np.cumsum(self.sizes) - self.sizes


def joined(places: pa.Table, seqs: NDArray[np.int64], readings: pa.Table) -> pa.Table:
    columns = places.add_column(1, "seq", [seqs]).columns + readings.select(READINGS.names).columns
    return with_ledger_wide_rows(pa.table(columns, schema=ROWS), readings["kind"])


def with_ledger_wide_rows(rows: pa.Table, kinds: pa.ChunkedArray) -> pa.Table:
    """Rows of no round are seen by a report on any round."""
    rounds = pc.if_else(pc.is_in(kinds, LEDGER_WIDE_KINDS), None, rows["round_id"])
    return rows.set_column(ROWS.get_field_index("round_id"), ROWS.field("round_id"), rounds)
