"""Ask questions of one snapshot. Views are set up when a query first needs them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

import duckdb

import queries
from ledger.errors import DamagedError, LedgerError
from ledger.store.snapshot import SHELVES, Snapshot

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


class Session:
    def __init__(
        self,
        snapshot: Snapshot,
        as_of: int | str | None = None,
        round_id: str | None = None,
    ) -> None:
        """With `round_id`, only that round is read."""
        self.snapshot = snapshot
        self.commit = snapshot.at(as_of)
        self.narrowed: dict[str, str] = {}
        """Extra conditions for views that have not been set up yet."""
        self.replaced: dict[str, str] = {}
        """Queries that stand in for such views."""
        self.ready: set[str] = set()
        self.database = duckdb.connect(
            config={"autoinstall_known_extensions": False, "python_enable_replacements": False}
        )
        # Unlike the first connection, a cursor never draws a progress bar on standard output.
        self.connection = self.database.cursor()
        self.connection.execute(
            "set global timezone = 'UTC'; "
            "set global parquet_metadata_cache = true; set enable_external_file_cache = false"
        )
        conditions = [f"commit_no <= {self.commit.commit_no}"]
        if round_id is not None:
            conditions.append(f"(round_id = {literal(round_id)} or round_id is null)")
        self.shelf_statements = [
            f"create or replace view stored_{shelf} as\n"
            f"select * from {self._scan(shelf, round_id)}\nwhere {' and '.join(conditions)};"
            for shelf in SHELVES
        ]
        self._execute("\n".join(self.shelf_statements))

    def tuples(self, query: str) -> list[tuple[Any, ...]]:
        return self.table(query)[1]

    def rows(self, query: str) -> list[Row]:
        names, rows = self.table(query)
        return [dict(zip(names, values, strict=True)) for values in rows]

    def values(self, column: str, source: str) -> list[Any]:
        """The distinct values of a column, in order, without null."""
        found = self.tuples(f"select distinct {column} from {source}")
        return sorted(value for (value,) in found if value is not None)

    def frame(self, query: str) -> pl.DataFrame:
        import polars as pl

        self.prepare(queries.needed_by(query))
        with self._explained():
            return cast(pl.DataFrame, pl.from_arrow(self.connection.sql(query).to_arrow_table()))

    def table(self, query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The names of the columns, and the rows."""
        self.prepare(queries.needed_by(query))
        with self._explained():
            result = self.connection.execute(query)
            return [column[0] for column in result.description], result.fetchall()

    def prepare(self, views: Iterable[queries.View]) -> None:
        """Small views are computed once and kept, since those above read them many times."""
        started: dict[str, Future[None]] = {}

        def create(view: queries.View) -> None:
            # Views come in order, so whatever this one waits for is already running.
            for name in queries.read_by(view):
                if name in started:
                    started[name].result()
            self._create(view)
            self.ready.add(view.name)

        # One small view cannot keep several cores busy, but several can.
        with ThreadPoolExecutor(VIEWS_AT_ONCE) as pool:
            for view in views:
                if view.name not in self.ready:
                    started[view.name] = pool.submit(create, view)
        for future in started.values():
            future.result()

    def _create(self, view: queries.View) -> None:
        select = self.replaced.get(view.name, view.select)
        if view.name in self.narrowed:
            select = f"select * from ({select}) as whole where {self.narrowed[view.name]}"
        with self._explained(), self.connection.cursor() as cursor:
            cursor.execute(f"create {'view' if view.is_large else 'table'} {view.name} as {select}")

    def _execute(self, statement: str) -> None:
        with self._explained():
            self.connection.execute(statement)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except duckdb.Error as error:
            if "shelf=" in str(error) or "Thrift" in str(error) or "ZSTD" in str(error):
                raise DamagedError(
                    f"A file of the ledger at {self.snapshot.location} cannot be read: {error}\n"
                    "`roundledger verify` says which commit it belongs to."
                ) from error
            raise LedgerError(f"The query failed. {error}") from error

    def _scan(self, shelf: str, round_id: str | None) -> str:
        uris = [
            literal(self.snapshot.location.uri_of(file.name))
            for file in self.snapshot.files
            if file.shelf == shelf and (round_id is None or file.may_hold(round_id))
        ]
        if uris:
            return f"read_parquet([{', '.join(uris)}], hive_partitioning = false)"
        from ledger.store.parquet import ROWS

        empty = self.connection.from_arrow(ROWS.empty_table())
        nulls = [
            f"cast(null as {t}) as {n}" for n, t in zip(empty.columns, empty.types, strict=True)
        ]
        return f"(select {', '.join(nulls)} limit 0)"
