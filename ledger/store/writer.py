"""Write one commit: read the bytes into rows, put the rows in files, and seal them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter, itemgetter

import pyarrow as pa
import pyarrow.compute as pc
from deltalake import DeltaTable, Schema
from deltalake.exceptions import DeltaError

from ingest.formats import READERS_VERSION
from ledger.errors import DamagedError
from ledger.parallel import ahead, grouped
from ledger.store import marker, parquet
from ledger.store.chain import Entry, Stored, next_head
from ledger.store.location import Location, log_name
from ledger.store.parts import PART_BYTES, parts_of
from ledger.store.rows import Batch
from ledger.store.snapshot import (
    SHARED_BYTES_FORMAT,
    SHELVES,
    Commit,
    NewFile,
    RaceLostError,
    Snapshot,
    data_names,
    exists,
    once,
    stamped,
)
from ledger.workers import spread

FILE_BYTES = 32 << 20
"""Of stored content, before it is compressed."""
PROBLEMS_LISTED = 1000

Shelved = tuple[int, list[dict[str, pa.Table]]]
"""How many bytes of content a batch has, and its rows by shelf."""


@dataclass
class Draft:
    """A commit in the making. Its files are in the ledger's folder, but no reader sees them."""

    location: Location
    base: Commit
    entries: list[Entry] = field(default_factory=list)
    files: list[NewFile] = field(default_factory=list)
    rows: int = 0
    appended: int = 0
    problem_count: int = 0
    problems: list[tuple[int, int, str]] = field(default_factory=list)
    """The first ones: position of the entry, line number and cause."""
    shares_bytes: bool = False
    _open_seq: int = 0

    def write(self, stored: Iterable[Stored]) -> None:
        groups = grouped(parts_of(stored), attrgetter("work"), PART_BYTES)
        with closing(spread(Batch.read, groups)) as batches:
            for _ in ahead(self._write_file, self._files(map(self._shelved, batches))):
                pass

    def sealed(self) -> Commit:
        commit_no = self.base.commit_no + 1
        return replace(
            self.base,
            format=SHARED_BYTES_FORMAT if self.shares_bytes else self.base.format,
            action="append",
            commit_no=commit_no,
            head=next_head(self.base.head, commit_no, map(Entry.as_json, self.entries)),
            last_seq=self.base.last_seq + self.rows,
            appended=self.appended,
            readers=READERS_VERSION,
        )

    def discard(self) -> None:
        for file in self.files:
            self.location.remove(file.name)

    def _write_file(self, shelved: tuple[str, pa.Table]) -> None:
        self.files.append(parquet.write(self.location, *shelved))

    def _files(self, shelved: Iterable[Shelved]) -> Iterator[tuple[str, pa.Table]]:
        for group in grouped(shelved, itemgetter(0), FILE_BYTES):
            parts = [part for _, own in group for part in own]
            for shelf in SHELVES:
                if rows := [part[shelf] for part in parts if len(part.get(shelf, ()))]:
                    yield shelf, pa.concat_tables(rows)

    def _shelved(self, batch: Batch) -> Shelved:
        first_seq = self.base.last_seq + self.rows + 1
        tables = batch.numbered(self.base.commit_no + 1, first_seq, self._open_seq)
        self._open_seq = batch.source_seqs(first_seq, self._open_seq)[-1]
        self._count(batch)
        size = sum(part.size for part in batch.parts)
        return size, [parquet.shelve(table) for table in tables if len(table)]

    def _count(self, batch: Batch) -> None:
        positions = []
        for part in batch.parts:
            self.entries += [part.entry] if part.is_first else []
            self.shares_bytes |= part.piece.is_shared
            positions.append(len(self.entries) - 1)
        for table in batch.readings:
            self.appended += pc.sum(pc.not_equal(table["kind"], "blank"), min_count=0).as_py()
            found = table.select(["piece", "line_no", "problem"]).drop_null()
            self.problem_count += len(found)
            for row in found.slice(0, PROBLEMS_LISTED - len(self.problems)).to_pylist():
                self.problems.append((positions[row["piece"]], row["line_no"], row["problem"]))
        self.rows += int(batch.sizes.sum())


def start(location: Location) -> Snapshot:
    marker.refuse_unfinished(location)
    if data_names(location):
        if exists(location):
            raise RaceLostError
        raise DamagedError(f"{location} has data files but no log. Restore it from a copy.")
    create(location)
    snapshot = Snapshot(location)
    if snapshot.last.commit_no:
        raise RaceLostError
    return snapshot


def commit(snapshot: Snapshot, stored: Iterable[Stored]) -> tuple[Commit, Draft]:
    draft = Draft(snapshot.location, snapshot.last)
    try:
        draft.write(stored)
    except BaseException:
        draft.discard()
        raise
    try:
        return snapshot.commit(draft.sealed(), draft.files), draft
    except RaceLostError:
        # After any other failure the commit may have landed, and then it needs its files.
        draft.discard()
        raise


def create(location: Location) -> None:
    put = partial(
        DeltaTable.create,
        location.uri,
        Schema.from_arrow(parquet.TABLE),
        partition_by=["shelf"],
        name="roundledger",
        configuration={
            "delta.appendOnly": "true",
            "delta.enableExpiredLogCleanup": "false",
            "delta.dataSkippingStatsColumns": "round_id,commit_no",
        },
        storage_options=location.delta_options(),
        commit_properties=once(stamped(Commit(), 0, [])),
    )
    try:
        with location.explained():
            location.insist(put, log_name(0))
    except DeltaError as error:
        if exists(location):
            raise RaceLostError(str(error)) from error
        raise
    location.sync(log_name(0))
