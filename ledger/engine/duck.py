"""The default engine: DuckDB, in this process."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

import duckdb

import queries
from ledger.engine.session import Session, literal
from ledger.errors import LedgerError
from ledger.store.snapshot import SHELVES, Snapshot

if TYPE_CHECKING:
    import polars as pl


class DuckSession(Session):
    def __init__(
        self, snapshot: Snapshot, as_of: int | str | None = None, round_id: str | None = None
    ) -> None:
        super().__init__(snapshot, as_of, round_id)
        self.database = duckdb.connect(
            config={"autoinstall_known_extensions": False, "python_enable_replacements": False}
        )
        snapshot.location.mount(self.database, {file.name: file.size for file in snapshot.files})
        # Unlike the first connection, a cursor never draws a progress bar on standard output.
        self.connection = self.database.cursor()
        self.connection.execute(
            "set global timezone = 'UTC'; "
            "set global parquet_metadata_cache = true; set enable_external_file_cache = false"
        )
        self.shelf_statements = [
            f"create or replace view stored_{shelf} as\n"
            f"select * from {self._scan(shelf)}\nwhere {self._in_scope()};"
            for shelf in SHELVES
        ]
        with self._explained():
            self.connection.execute("\n".join(self.shelf_statements))

    def frame(self, query: str) -> pl.DataFrame:
        import polars as pl

        self.prepare(queries.needed_by(query))
        with self._explained():
            return cast(pl.DataFrame, pl.from_arrow(self.connection.sql(query).to_arrow_table()))

    def table(self, query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        self.prepare(queries.needed_by(query))
        with self._explained():
            result = self.connection.execute(query)
            return [column[0] for column in result.description], result.fetchall()

    def _create(self, view: queries.View, select: str) -> None:
        with self._explained(), self.connection.cursor() as cursor:
            cursor.execute(f"create {'view' if view.is_large else 'table'} {view.name} as {select}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self.snapshot.location.explained():
                yield
        except duckdb.Error as error:
            if "shelf=" in str(error) or "Thrift" in str(error) or "ZSTD" in str(error):
                raise self._damaged(error) from error
            raise LedgerError(f"The query failed. {error}") from error

    def _scan(self, shelf: str) -> str:
        if uris := self._uris(shelf):
            return f"read_parquet([{', '.join(map(literal, uris))}], hive_partitioning = false)"
        from ledger.store.parquet import ROWS

        empty = self.connection.from_arrow(ROWS.empty_table())
        nulls = [
            f"cast(null as {t}) as {n}" for n, t in zip(empty.columns, empty.types, strict=True)
        ]
        return f"(select {', '.join(nulls)} limit 0)"
