"""Check every row: the entries against the heads, the bytes against the entries, and the rest
against what the readers make of those bytes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby

import numpy as np
import pyarrow as pa

from ingest.columns import READINGS
from ingest.formats import READERS_VERSION
from ledger.operations.ingest.selection import ENTRY
from ledger.operations.verify.contents import Contents, Run, Sound, files_of
from ledger.operations.verify.files import UNREADABLE, Census
from ledger.operations.verify.findings import Fault
from ledger.parallel import grouped
from ledger.progress import Progress
from ledger.store.chain import GENESIS, next_head
from ledger.store.location import log_name
from ledger.store.parquet import PLACEMENT, ROWS
from ledger.store.parts import PART_BYTES
from ledger.store.rows import Batch, with_ledger_wide_rows
from ledger.store.snapshot import Commit
from ledger.workers import Call, spread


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

    contents, done = Contents(census), 0
    differences: dict[int, Fault] = {}
    with closing(spread(compared, batches_of(contents.sound_parts(runs)))) as results:
        for count, found in results:
            progress(done := done + count, len(runs))
            for run, fault in found:
                differences.setdefault(run.first, fault)
    yield from contents.faults
    yield from (differences[seq] for seq in sorted(differences))


def batches_of(parts: Iterator[Sound]) -> Iterator[list[Sound]]:
    for _, alike in groupby(parts, lambda each: each.run.commit.readers):
        yield from grouped(alike, lambda each: each.part.work, PART_BYTES)


def compared(batch: Sequence[Sound], call: Call) -> tuple[int, list[tuple[Run, Fault]]]:
    """How many sources begin in it, and where its rows are not what they should be."""
    try:
        found = list(differences_in(batch, call))
    except UNREADABLE as error:
        found = [(batch[0].run, batch[0].run.unreadable(error))]
    return sum(each.part.is_first for each in batch), found


def differences_in(batch: Sequence[Sound], call: Call) -> Iterator[tuple[Run, Fault]]:
    found, expected = pa.concat_tables(each.rows for each in batch), placed(batch)
    if batch[0].run.commit.readers == READERS_VERSION:
        read = Batch.read([each.part for each in batch], call)
        sized = list(zip(batch, read.sizes, strict=True))
        if misfits := [(each, size) for each, size in sized if len(each.rows) != size]:
            for each, size in misfits:
                cause = f"has {len(each.rows)} rows, and its bytes give {size}"
                yield each.run, each.run.fault(files_of(each.rows), cause)
            if others := [each for each, size in sized if len(each.rows) == size]:
                yield from differences_in(others, call)
            return
        replayed = pa.concat_tables(read.numbered(0, 0)).sort_by("seq")
        expected = pa.table(expected.columns + replayed.select(READINGS.names).columns, schema=ROWS)
    expected = with_ledger_wide_rows(expected, found["kind"])
    names = [name for name in expected.column_names if not found[name].equals(expected[name])]
    start = 0
    for each in batch if names else ():
        if fault := difference(each, expected.select(names).slice(start, len(each.rows))):
            yield each.run, fault
        start += len(each.rows)


def placed(batch: Sequence[Sound]) -> pa.Table:
    """The columns that follow from the entries alone."""
    places = [
        (run.commit.commit_no, None, run.first, entry.round_id, entry.path, entry.revision)
        for run, entry in ((each.run, each.run.entry) for each in batch)
    ]
    owners = np.repeat(np.arange(len(batch)), [len(each.rows) for each in batch])
    table = pa.table(list(zip(*places, strict=True)), schema=PLACEMENT).take(owners)
    seqs = pa.chunked_array([chunk for each in batch for chunk in each.rows["seq"].chunks])
    return table.set_column(1, PLACEMENT.field("seq"), seqs)


def difference(sound: Sound, expected: pa.Table) -> Fault | None:
    found = sound.rows
    for name in expected.column_names:
        if found[name].equals(expected[name]):
            continue
        for position, (held, due) in enumerate(zip(found[name], expected[name], strict=True)):
            # Compared as text, in which NaN equals itself.
            if repr(held.as_py()) != repr(due.as_py()):
                cause = (
                    f"`{name}` of row {found['seq'][position]} is {held.as_py()!r:.200}, "
                    f"and should be {due.as_py()!r:.200}"
                )
                return sound.run.fault(found["file"][position].as_py(), cause)
    return None
