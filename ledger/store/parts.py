"""Cut what is to be stored into parts of about one size, which can be read side by side."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ingest import lines
from ingest.formats import traits_of
from ingest.source import Piece
from ledger.store.chain import Entry, Stored

PART_BYTES = 4 << 20


@dataclass(frozen=True)
class Part:
    """A document, or some lines of a stream."""

    entry: Entry
    piece: Piece
    is_first: bool = True
    """The entry's own row comes before its rows."""

    @property
    def size(self) -> int:
        return 0 if self.piece.is_shared else len(self.piece.content)

    @property
    def work(self) -> int:
        """About how long it takes to read, as bytes of a transcript."""
        return self.size // 4 if traits_of(self.entry.reader).reads_in_bulk else self.size


def parts_of(stored: Iterable[Stored]) -> Iterator[Part]:
    """The parts of one commit. A table of many rounds is stored with the first of them."""
    tables = set()
    for entry, content in stored:
        piece = entry.piece(content)
        if entry.is_share:
            yield Part(entry, replace(piece, is_shared=entry.stored_digest in tables))
            tables.add(entry.stored_digest)
        elif entry.line_runs is None or len(content) <= PART_BYTES:
            yield Part(entry, piece)
        else:
            yield from cut(entry, content, lines.expand(entry.line_runs), is_first=True)


def cut(entry: Entry, content: bytes, numbers: NDArray[np.int64], is_first: bool) -> Iterator[Part]:
    """`numbers` are those of its lines."""
    for stretch in lines.stretches(content, PART_BYTES):
        own, numbers = np.split(numbers, [len(lines.split(stretch))])
        yield Part(entry, replace(entry.piece(stretch), line_runs=lines.runs_of(own)), is_first)
        is_first = False
