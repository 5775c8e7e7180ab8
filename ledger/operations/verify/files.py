"""Check each data file against what the log says of it, and note where its rows belong."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ledger.operations.verify.findings import Fault
from ledger.operations.verify.history import History, Listed
from ledger.store.chain import sha256
from ledger.store.location import Location
from ledger.store.parquet import LINE_KINDS, ROWS, statistics

UNREADABLE = (pa.ArrowException, OSError, ValueError)


@dataclass(frozen=True)
class Record:
    """The row that opens a source."""

    seq: int
    body: str
    file: str


class Census:
    """Holds one file in memory at a time."""

    def __init__(self, location: Location, history: History) -> None:
        self.location = location
        self.history = history
        self.spans: dict[str, tuple[int, int]] = {}
        """The first and last `seq` in each sound file."""
        self.records: list[Record] = []

    @property
    def is_whole(self) -> bool:
        return self.spans.keys() == self.history.live.keys()

    def take(self) -> Iterator[Fault]:
        for name, listed in (self.history.merged | self.history.live).items():
            if cause := self._inspect(name, listed):
                yield Fault(listed.commit.commit_no, name, cause)
        self.records.sort(key=lambda record: record.seq)

    def rows(self, first: int, last: int) -> pa.Table:
        """The rows from one `seq` to another, in order, each with the name of its `file`."""
        parts = [ROWS.append(pa.field("file", pa.string())).empty_table()]
        wanted = [("seq", ">=", first), ("seq", "<=", last)]
        for name, (low, high) in self.spans.items():
            if low <= last and first <= high:
                found = pq.read_table(pa.BufferReader(self.location.read(name)), filters=wanted)
                parts.append(found.cast(ROWS).append_column("file", pa.repeat(name, len(found))))
        rows = pa.concat_tables(parts)
        pa.default_memory_pool().release_unused()
        return rows if np.all(np.diff(rows["seq"]) >= 0) else rows.sort_by("seq")

    def stretches(self, first: int, last: int) -> Iterator[pa.Table]:
        """The same, about a file's worth at a time. The rows of one line stay together."""
        starts = {low for low, _ in self.spans.values() if first < low <= last}
        held: list[pa.Table] = []
        for start, end in pairwise(sorted({first, last + 1} | starts)):
            rows = pa.concat_tables([*held, self.rows(start, end - 1)])
            _, *later_lines = np.flatnonzero(rows["raw"].is_valid()).tolist() or [0]
            whole = len(rows) if end > last else max(later_lines, default=0)
            held = [rows.slice(whole).take(np.arange(len(rows) - whole))]
            if whole:
                yield rows.slice(0, whole)

    def _inspect(self, name: str, listed: Listed) -> str | None:
        is_live = name in self.history.live
        try:
            content = self.location.read(name)
        except FileNotFoundError:
            return "is missing" if is_live else None
        if sha256(content) != listed.commit.files[name]:
            return "was changed: its SHA-256 is not the one that was committed"
        try:
            return self._enter(name, listed, content) if is_live else None
        except UNREADABLE as error:
            return f"cannot be read ({error})"

    def _enter(self, name: str, listed: Listed, content: bytes) -> str | None:
        if pq.read_schema(pa.BufferReader(content)).names != ROWS.names:
            return "has other columns than a ledger's"
        columns = ["seq", "kind", "round_id", "commit_no"]
        rows = pq.read_table(pa.BufferReader(content), columns=columns)
        low, high = pc.min_max(rows["seq"]).as_py().values()
        if rows["seq"].null_count or not low or not 1 <= low <= high <= listed.commit.last_seq:
            return "has rows that belong to no source"
        if not is_described(rows, len(content), listed.add):
            return "is not what the log says of its size, shelf, rows or rounds"
        self.spans[name] = low, high
        if pc.any(pc.equal(rows["kind"], "source")).as_py():
            records = pq.read_table(
                pa.BufferReader(content), columns=["seq", "body"], filters=[("kind", "=", "source")]
            )
            self.records += [Record(r["seq"], r["body"] or "", name) for r in records.to_pylist()]
        return None


def is_described(rows: pa.Table, size: int, add: dict[str, Any]) -> bool:
    """Readers skip files by their shelf and statistics, so a false one would hide rows."""
    are_lines = pc.unique(pc.is_in(rows["kind"], LINE_KINDS)).to_pylist()
    shelves = [{"shelf": "lines" if is_line else "facts"} for is_line in are_lines]
    said = [add.get("size"), [add.get("partitionValues")], json.loads(str(add.get("stats")))]
    return said == [size, shelves, statistics(rows)]
