"""What every engine does: hold one state of a ledger, and each view that was computed from it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from threading import Lock
from typing import TYPE_CHECKING, Any

import queries
from ledger.engine import unpacking
from ledger.errors import DamagedError
from ledger.store.snapshot import Commit, Snapshot
from queries.literals import literal
from queries.view import View

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

VIEWS_AT_ONCE = 8


class Engine(ABC):
    def __init__(
        self,
        snapshot: Snapshot,
        commit: Commit,
        round_id: str | None = None,
        remote: str | None = None,
    ) -> None:
        """With `round_id`, only that round is read. `remote` is the address of a cluster."""
        self.snapshot, self.commit, self.round_id, self.remote = snapshot, commit, round_id, remote
        self._made: dict[str, Future[None]] = {}
        self._planning = Lock()
        self._open()

    @abstractmethod
    def _open(self) -> None:
        """Connect, and provide `stored_facts` and `stored_lines`."""

    @abstractmethod
    def table(self, query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The names of the columns, and the rows. Queries are in DuckDB's dialect."""

    @abstractmethod
    def frame(self, query: str) -> pl.DataFrame: ...

    @abstractmethod
    def stream(self, query: str) -> Iterator[tuple[Any, ...]]:
        """The rows, without holding them all."""

    @abstractmethod
    def _create(self, view: View) -> None:
        """A small view is computed and kept, since those above read it many times."""

    def _drop(self, name: str) -> None:  # noqa: B027
        """Only an engine that lives long has to give the memory back."""

    @abstractmethod
    def _keep(self, name: str, rows: pa.Table) -> None: ...

    def of_all_rounds(self) -> Engine:
        is_whole = self.round_id is None
        return self if is_whole else type(self)(self.snapshot, self.commit, remote=self.remote)

    def make(self, views: Iterable[View]) -> None:
        """Create each view once, whichever threads ask for it. They come after what they read."""
        wanted = []
        # One small view cannot keep several cores busy, but several can.
        with ThreadPoolExecutor(VIEWS_AT_ONCE) as pool, self._planning:
            for view in views:
                held = self._made.get(view.name)
                if held is None or (held.done() and held.exception()):
                    before = [self._made[name] for name in view.reads if name in self._made]
                    held = self._made[view.name] = pool.submit(self._create_after, before, view)
                wanted.append(held)
        for future in wanted:
            future.result()

    @contextmanager
    def scratch(self) -> Iterator[None]:
        """Drop the scoped views that are made within. No other thread may use the engine then."""
        before = set(self._made)
        try:
            yield
        finally:
            for name in self._made.keys() - before - queries.catalog().keys():
                if not self._made.pop(name).exception():
                    self._drop(name)

    def _create_after(self, before: list[Future[None]], view: View) -> None:
        for future in before:
            future.result()
        if view.unpacks is None:
            self._create(view)
        elif first := next(documents := self.stream(view.select), None):
            self._keep(view.name, unpacking.unpacked(view.unpacks, chain([first], documents)))
        else:
            self._create(replace(view, select=unpacking.no_rows(view.unpacks)))

    def _uris(self, shelf: str) -> list[str]:
        return [
            self.snapshot.location.uri_of(file.name)
            for file in self.snapshot.files
            if file.shelf == shelf and (self.round_id is None or file.may_hold(self.round_id))
        ]

    def _in_scope(self) -> str:
        """The condition on the stored rows that it sees."""
        so_far = f"commit_no <= {self.commit.commit_no}"
        if self.round_id is None:
            return so_far
        return f"{so_far} and (round_id = {literal(self.round_id)} or round_id is null)"

    def _damaged(self, cause: object) -> DamagedError:
        return DamagedError(
            f"A file of the ledger at {self.snapshot.location} cannot be read: {cause}\n"
            "`roundledger verify` says which commit it belongs to."
        )
