"""Ask questions of one snapshot. Views are set up when a query first needs them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import queries
from ledger.errors import DamagedError
from ledger.store.snapshot import Snapshot

if TYPE_CHECKING:
    import polars as pl

Row = dict[str, Any]
VIEWS_AT_ONCE = 4


def literal(value: str | None) -> str:
    """Text as SQL. Parameters would do, but binding one makes DuckDB import NumPy."""
    if value is None:
        return "null"
    return "'" + value.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def one_of(column: str, values: Iterable[str]) -> str:
    listed = ", ".join(map(literal, sorted(values)))
    return f"{column} in ({listed})" if listed else "false"


class Session(ABC):
    """What every engine has in common."""

    def __init__(
        self,
        snapshot: Snapshot,
        as_of: int | str | None = None,
        round_id: str | None = None,
    ) -> None:
        """With `round_id`, only that round is read."""
        self.snapshot = snapshot
        self.commit = snapshot.at(as_of)
        self.round_id = round_id
        self.narrowed: dict[str, str] = {}
        """Extra conditions for views that have not been set up yet."""
        self.replaced: dict[str, str] = {}
        """Queries that stand in for such views."""
        self.ready: set[str] = set()

    @abstractmethod
    def table(self, query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The names of the columns, and the rows. Queries are in DuckDB's dialect."""

    @abstractmethod
    def frame(self, query: str) -> pl.DataFrame: ...

    @abstractmethod
    def _create(self, view: queries.View, select: str) -> None: ...

    def tuples(self, query: str) -> list[tuple[Any, ...]]:
        return self.table(query)[1]

    def rows(self, query: str) -> list[Row]:
        names, rows = self.table(query)
        return [dict(zip(names, values, strict=True)) for values in rows]

    def values(self, column: str, source: str) -> list[Any]:
        """The distinct values of a column, in order, without null."""
        found = self.tuples(f"select distinct {column} from {source}")
        return sorted(value for (value,) in found if value is not None)

    def prepare(self, views: Iterable[queries.View]) -> None:
        """Small views are computed once and kept, since those above read them many times."""
        started: dict[str, Future[None]] = {}

        def create(view: queries.View) -> None:
            # Views come in order, so whatever this one waits for is already running.
            for name in queries.read_by(view):
                if name in started:
                    started[name].result()
            self._create(view, self._select(view))
            self.ready.add(view.name)

        # One small view cannot keep several cores busy, but several can.
        with ThreadPoolExecutor(VIEWS_AT_ONCE) as pool:
            for view in views:
                if view.name not in self.ready:
                    started[view.name] = pool.submit(create, view)
        for future in started.values():
            future.result()

    def _select(self, view: queries.View) -> str:
        select = self.replaced.get(view.name, view.select)
        if view.name in self.narrowed:
            return f"select * from ({select}) as whole where {self.narrowed[view.name]}"
        return select

    def _uris(self, shelf: str) -> list[str]:
        return [
            self.snapshot.location.uri_of(file.name)
            for file in self.snapshot.files
            if file.shelf == shelf and (self.round_id is None or file.may_hold(self.round_id))
        ]

    def _in_scope(self) -> str:
        """The condition on the stored rows that this session sees."""
        so_far = f"commit_no <= {self.commit.commit_no}"
        if self.round_id is None:
            return so_far
        return f"{so_far} and (round_id = {literal(self.round_id)} or round_id is null)"

    def _damaged(self, cause: object) -> DamagedError:
        return DamagedError(
            f"A file of the ledger at {self.snapshot.location} cannot be read: {cause}\n"
            "`roundledger verify` says which commit it belongs to."
        )
