"""Read each source's rows back, a file's worth at a time, and check its bytes against its entry."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
import pyarrow as pa

from ingest import lines
from ledger.operations.replay import GROUP_BYTES
from ledger.operations.verify.files import UNREADABLE, Census
from ledger.operations.verify.findings import Fault
from ledger.parallel import grouped
from ledger.store.chain import Entry
from ledger.store.parts import PART_BYTES, Part, cut
from ledger.store.snapshot import Commit


@dataclass(frozen=True)
class Run:
    """The rows of one source: its entry's, and those up to the next entry."""

    commit: Commit
    entry: Entry
    file: str
    first: int
    size: int

    @property
    def last(self) -> int:
        return self.first + self.size - 1

    @property
    def is_long(self) -> bool:
        return self.entry.line_runs is not None and self.entry.stored_size > GROUP_BYTES

    def fault(self, file: str, cause: str) -> Fault:
        return Fault(self.commit.commit_no, file, f"{self.entry.name}: {cause}")

    def unreadable(self, error: Exception) -> Fault:
        return self.fault(self.file, f"the rows from here on cannot be read ({error})")


@dataclass(frozen=True)
class Sound:
    """A part whose bytes are those that were stored, and the rows that the ledger has for it."""

    run: Run
    part: Part
    rows: pa.Table


@dataclass
class Contents:
    census: Census
    faults: list[Fault] = field(default_factory=list)
    tables: dict[str, bytes] = field(default_factory=dict)
    """By digest, those of the present commit that several rounds may share."""

    def sound_parts(self, runs: Sequence[Run]) -> Iterator[Sound]:
        commit = None
        for group in groups_of(runs):
            try:
                if group[0].is_long:
                    yield from self._of_long(group[0])
                    continue
                rows = self.census.rows(group[0].first, group[-1].last)
                seqs = rows["seq"].to_numpy()
                for run in group:
                    if run.commit is not commit:
                        commit, self.tables = run.commit, {}
                    start, end = np.searchsorted(seqs, [run.first, run.last + 1])
                    yield from self._of_short(run, rows.slice(start, end - start))
            except UNREADABLE as error:
                self.faults.append(group[0].unreadable(error))

    def _of_short(self, run: Run, rows: pa.Table) -> Iterator[Sound]:
        entry, content = run.entry, content_of(rows)
        is_shared = entry.is_share and not content and entry.stored_digest in self.tables
        if not self._is_sound(run, [(rows, content)], is_shared):
            return
        if entry.is_share:
            content = self.tables.setdefault(entry.stored_digest, content)
        if entry.line_runs is None or len(content) <= PART_BYTES:
            yield Sound(run, Part(entry, replace(entry.piece(content), is_shared=is_shared)), rows)
        else:
            yield from in_parts(run, [rows])

    def _of_long(self, run: Run) -> Iterator[Sound]:
        """It is read twice, since it may not fit in memory."""
        stretches = self.census.stretches(run.first, run.last)
        if self._is_sound(run, ((rows, content_of(rows)) for rows in stretches)):
            yield from in_parts(run, self.census.stretches(run.first, run.last))

    def _is_sound(
        self, run: Run, stretches: Iterable[tuple[pa.Table, bytes]], is_shared: bool = False
    ) -> bool:
        digest, seqs, files = hashlib.sha256(), [], []
        for rows, content in stretches:
            digest.update(content)
            seqs.append(rows["seq"].to_numpy())
            files.append(rows.select(["file"]))
        if not np.array_equal(np.concatenate(seqs), np.arange(run.first, run.last + 1)):
            cause = "rows were removed or added"
        elif not is_shared and digest.hexdigest() != run.entry.stored_digest:
            cause = "the bytes are not those that were stored"
        else:
            return True
        self.faults.append(run.fault(files_of(pa.concat_tables(files)), cause))
        return False


def groups_of(runs: Sequence[Run]) -> Iterator[list[Run]]:
    """Neighbours that fit in memory together."""
    gaps = np.array([run.first for run in runs]) - np.cumsum([0] + [r.size for r in runs])[:-1]
    pairs = zip(gaps, runs, strict=True)
    for _, near in groupby(pairs, lambda pair: (pair[0], pair[1].is_long)):
        yield from grouped((run for _, run in near), lambda r: r.entry.stored_size, GROUP_BYTES)


def in_parts(run: Run, stretches: Iterable[pa.Table]) -> Iterator[Sound]:
    """Each stretch starts with the entry's row, or with the first row of a line."""
    numbers, is_first = lines.expand(run.entry.line_runs or ()), True
    for rows in stretches:
        starts = np.flatnonzero(rows["raw"].is_valid())
        own, numbers = np.split(numbers, [len(starts)])
        content = content_of(rows)
        done = start = size = 0
        for part in cut(run.entry, content, own, is_first):
            done, size = done + len(lines.expand(part.piece.line_runs or ())), size + part.size
            end = starts[done] if done < len(starts) and size < len(content) else len(rows)
            yield Sound(run, part, rows.slice(start, end - start))
            start, is_first = end, False


def content_of(rows: pa.Table) -> bytes:
    return b"".join(joined(chunk) for chunk in rows["raw"].chunks if len(chunk))


def joined(raw: pa.Array) -> memoryview:
    """Its values stand one after the other already."""
    _, offsets, values = raw.buffers()
    start, end = np.frombuffer(offsets, np.int64)[[raw.offset, raw.offset + len(raw)]]
    return memoryview(values or b"")[start:end]


def files_of(rows: pa.Table) -> str:
    return ", ".join(sorted(rows["file"].unique().to_pylist()))
