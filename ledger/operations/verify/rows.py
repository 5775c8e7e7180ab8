"""Check every row: the entries against the heads, the bytes against the entries, and the rest
against what the readers make of those bytes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pyarrow as pa

from ingest.formats import READERS_VERSION
from ledger.operations.ingest.selection import ENTRY
from ledger.operations.replay import GROUP_BYTES
from ledger.operations.verify.files import UNREADABLE, Census
from ledger.operations.verify.findings import Fault
from ledger.parallel import grouped
from ledger.progress import Progress
from ledger.store.chain import GENESIS, Entry, next_head, sha256
from ledger.store.location import log_name
from ledger.store.parquet import PLACEMENT, ROWS
from ledger.store.rows import Batch, with_ledger_wide_rows
from ledger.store.snapshot import Commit


@dataclass(frozen=True)
class Run:
    """The rows of one source: its entry's, and those up to the next entry."""

    commit: Commit
    entry: Entry
    file: str
    first: int
    size: int

    def fault(self, file: str, cause: str) -> Fault:
        return Fault(self.commit.commit_no, file, f"{self.entry.name}: {cause}")


def row_faults(census: Census, appends: Sequence[Commit], progress: Progress) -> Iterator[Fault]:
    runs: list[Run] = []
    seqs = np.array([record.seq for record in census.records], np.int64)
    head, last_seq = GENESIS, 0
    for commit in appends:
        start, end = np.searchsorted(seqs, [last_seq, commit.last_seq], side="right")
        records = census.records[start:end]
        files = ", ".join(sorted({record.file for record in records})) or log_name(commit.version)
        if next_head(head, commit.commit_no, (record.body for record in records)) != commit.head:
            yield Fault(commit.commit_no, files, "the source entries do not give the commit's head")
        elif not records or records[0].seq != last_seq + 1:
            yield Fault(commit.commit_no, files, f"row {last_seq + 1} belongs to no source")
        else:
            sizes = np.diff(seqs[start:end], append=commit.last_seq + 1).tolist()
            try:
                runs += [
                    Run(commit, ENTRY.validate_json(record.body), record.file, record.seq, size)
                    for record, size in zip(records, sizes, strict=True)
                ]
            except ValueError:
                yield Fault(commit.commit_no, files, "a source entry cannot be read")
        head, last_seq = commit.head, commit.last_seq

    done = 0
    for group in groups_of(runs):
        progress(done, len(runs))
        try:
            yield from group_faults(census, group)
        except UNREADABLE as error:
            yield group[0].fault(group[0].file, f"the rows from here on cannot be read ({error})")
        done += len(group)


def groups_of(runs: Sequence[Run]) -> Iterator[list[Run]]:
    """Neighbours that fit in memory together, and were read by the same readers."""
    gaps = np.array([run.first for run in runs]) - np.cumsum([0] + [r.size for r in runs])[:-1]
    stretches = groupby(zip(gaps, runs, strict=True), lambda p: (p[0], p[1].commit.readers))
    for _, pairs in stretches:
        yield from grouped((run for _, run in pairs), lambda r: r.entry.stored_size, GROUP_BYTES)


def group_faults(census: Census, runs: list[Run]) -> Iterator[Fault]:
    rows = census.rows(runs[0].first, runs[-1].first + runs[-1].size - 1)
    seqs = rows["seq"].to_numpy()
    sound: list[tuple[Run, pa.Table, bytes]] = []
    for run in runs:
        start, end = np.searchsorted(seqs, [run.first, run.first + run.size])
        found = rows.slice(start, end - start)
        content = b"".join(found["raw"].drop_null().to_pylist())
        if len(found) != run.size or np.any(np.diff(seqs[start:end]) != 1):
            yield run.fault(files_of(found), "rows were removed or added")
        elif sha256(content) != run.entry.stored_digest:
            yield run.fault(files_of(found), "the bytes are not those that were stored")
        else:
            sound.append((run, found, content))

    if sound and runs[0].commit.readers == READERS_VERSION:
        expected = replayed([(run, content) for run, _, content in sound])
    else:
        expected = (placed(run) for run, _, _ in sound)
    for (run, found, _), table in zip(sound, expected, strict=True):
        if len(found) == len(table):
            table = with_ledger_wide_rows(table, found["kind"])
        if fault := difference(run, found, table):
            yield fault


def placed(run: Run) -> pa.Table:
    """The columns that follow from the entry alone."""
    entry = run.entry
    values = [run.commit.commit_no, None, run.first, entry.round_id, entry.path, entry.revision]
    columns = [
        pa.repeat(pa.scalar(v, f.type), run.size) for v, f in zip(values, PLACEMENT, strict=True)
    ]
    columns[1] = pa.array(np.arange(run.first, run.first + run.size))
    return pa.table(columns, schema=PLACEMENT)


def replayed(sources: Sequence[tuple[Run, bytes]]) -> Iterator[pa.Table]:
    """Every column of each source, as an ingest of its bytes would write it."""
    batch = Batch.read([(run.entry, content) for run, content in sources])
    rows = pa.concat_tables(batch.numbered(0, 0)).sort_by("seq")
    starts, sizes = np.unique(rows["source_seq"].to_numpy(), return_counts=True)
    for (run, _), start, size in zip(sources, starts, sizes, strict=True):
        table = rows.slice(start, size)
        if size == run.size:
            for position, column in enumerate(placed(run).columns):
                table = table.set_column(position, ROWS.field(position), column)
        yield table


def difference(run: Run, found: pa.Table, expected: pa.Table) -> Fault | None:
    if len(found) != len(expected):
        cause = f"has {len(found)} rows, and its bytes give {len(expected)}"
        return run.fault(files_of(found), cause)
    for name in expected.column_names:
        if found[name].equals(expected[name]):
            continue
        for position, (held, due) in enumerate(zip(found[name], expected[name], strict=True)):
            # Compared as text, in which NaN equals itself.
            if repr(held.as_py()) != repr(due.as_py()):
                cause = (
                    f"`{name}` of row {run.first + position} is {held.as_py()!r:.200}, "
                    f"and should be {due.as_py()!r:.200}"
                )
                return run.fault(found["file"][position].as_py(), cause)
    return None


def files_of(rows: pa.Table) -> str:
    return ", ".join(sorted(rows["file"].unique().to_pylist()))
