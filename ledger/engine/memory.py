"""Ask questions of sources that are read into memory, and stored nowhere."""

from __future__ import annotations

from collections.abc import Sequence

import pyarrow as pa

from ledger.engine.duck import DuckEngine
from ledger.engine.session import Session
from ledger.store.chain import Stored
from ledger.store.parquet import ROWS, shelve
from ledger.store.parts import parts_of
from ledger.store.rows import Batch


class MemoryEngine(DuckEngine):
    def __init__(self, like: Session, shelves: dict[str, pa.Table]) -> None:
        self.shelves = shelves
        super().__init__(like.engine.snapshot, like.commit)

    def _scan(self, shelf: str) -> str:
        self.database.from_arrow(self.shelves.get(shelf, ROWS.empty_table())).create(shelf)
        return shelf


def session_on(like: Session, stored: Sequence[Stored]) -> Session:
    rows = pa.concat_tables(Batch.read([*parts_of(stored)]).numbered(commit_no=1, first_seq=1))
    return Session(MemoryEngine(like, shelve(rows)))
