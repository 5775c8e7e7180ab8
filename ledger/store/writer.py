"""Write one commit: read the bytes into rows, put the rows in files, and seal them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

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
from ledger.store.rows import Batch
from ledger.store.snapshot import (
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

BATCH_BYTES = 32 << 20
PROBLEMS_LISTED = 1000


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

    def write(self, stored: Iterable[Stored]) -> None:
        groups = grouped(stored, lambda item: len(item[1]), BATCH_BYTES)
        for _ in ahead(self._write_file, self._shelved(ahead(Batch.read, groups))):
            pass

    def sealed(self) -> Commit:
        commit_no = self.base.commit_no + 1
        return replace(
            self.base,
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

    def _shelved(self, batches: Iterable[Batch]) -> Iterator[tuple[str, pa.Table]]:
        for batch in batches:
            tables = batch.numbered(self.base.commit_no + 1, self.base.last_seq + self.rows + 1)
            self._count(batch)
            parts = [parquet.shelve(table) for table in tables if len(table)]
            for shelf in SHELVES:
                if rows := [part[shelf] for part in parts if len(part.get(shelf, ()))]:
                    yield shelf, pa.concat_tables(rows)

    def _count(self, batch: Batch) -> None:
        for table in batch.readings:
            self.appended += pc.sum(pc.not_equal(table["kind"], "blank"), min_count=0).as_py()
            found = table.select(["piece", "line_no", "problem"]).drop_null()
            self.problem_count += len(found)
            for row in found.slice(0, PROBLEMS_LISTED - len(self.problems)).to_pylist():
                position = len(self.entries) + row["piece"]
                self.problems.append((position, row["line_no"], row["problem"]))
        self.entries += batch.entries
        self.rows += len(batch)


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
