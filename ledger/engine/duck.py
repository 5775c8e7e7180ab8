"""The default engine: DuckDB, in this process."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

import duckdb

import queries
from ledger.engine import spilling
from ledger.engine.base import Engine
from ledger.errors import LedgerError
from ledger.store.snapshot import SHELVES
from queries.literals import literal, table_of
from queries.view import View

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa


class DuckEngine(Engine):
    def _open(self) -> None:
        self.database = duckdb.connect(
            config={"autoinstall_known_extensions": False, "python_enable_replacements": False}
        )
        spilling.limit(self.database, self)
        self.snapshot.location.mount(self.database, {f.name: f.size for f in self.snapshot.files})
        self.shelf_statements = [
            f"create or replace view stored_{shelf} as\n"
            f"select * from {self._scan(shelf)}\nwhere {self._in_scope()};"
            for shelf in SHELVES
        ]
        with self.cursor() as cursor:
            cursor.execute(
                "set global timezone = 'UTC'; "
                "set global parquet_metadata_cache = true; set enable_external_file_cache = false"
            )
            cursor.execute("\n".join(self.shelf_statements))

    def frame(self, query: str) -> pl.DataFrame:
        import polars as pl

        with self.cursor() as cursor:
            rows = spilling.insist(cursor, lambda: cursor.sql(query).to_arrow_table())
        return cast(pl.DataFrame, pl.from_arrow(rows))

    def table(self, query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        with self.cursor() as cursor:
            rows = spilling.insist(cursor, lambda: cursor.execute(query).fetchall())
            return [column[0] for column in cursor.description], rows

    def stream(self, query: str) -> Iterator[tuple[Any, ...]]:
        with self.cursor() as cursor:
            yield from iter(cursor.execute(query).fetchone, None)

    def _keep(self, name: str, rows: pa.Table) -> None:
        with self.cursor() as cursor:
            cursor.from_arrow(rows).create(name)

    def _drop(self, name: str) -> None:
        _, is_table = self.table(f"from duckdb_tables() where table_name = {literal(name)}")
        self.table(f"drop {'table' if is_table else 'view'} {name}")

    def _create(self, view: View) -> None:
        form = "view" if view.is_large else "table"
        _, made = self.table(f"create {form} {view.name} as {view.select}")
        if made == [(0,)]:
            # Most ledgers leave many views empty. Told so, DuckDB skips all that is joined to one.
            with self.cursor() as cursor:
                nothing = no_rows(cursor.table(view.name))
                cursor.execute(f"drop table {view.name}; create view {view.name} as {nothing}")

    @contextmanager
    def cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A thread needs its own. Unlike the first connection, it never draws a progress bar."""
        try:
            with self.snapshot.location.explained(), self.database.cursor() as cursor:
                yield cursor
        except duckdb.Error as error:
            if "shelf=" in str(error) or "Thrift" in str(error) or "ZSTD" in str(error):
                raise self._damaged(error) from error
            raise LedgerError(f"The query failed. {error}") from error
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # DuckDB's word for Ctrl-C.
                raise KeyboardInterrupt from error
            raise

    def _scan(self, shelf: str) -> str:
        if uris := self._uris(shelf):
            return f"read_parquet([{', '.join(map(literal, uris))}], hive_partitioning = false)"
        from ledger.store.parquet import ROWS

        return f"({no_rows(self.database.from_arrow(ROWS.empty_table()))})"


def no_rows(like: duckdb.DuckDBPyRelation) -> str:
    columns = zip(like.columns, like.types, strict=True)
    nulls = ", ".join(f'cast(null as {kind}) as "{name}"' for name, kind in columns)
    return f"select {nulls} where false"


def view_over(name: str, source: str, rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Apply a view, with no ledger, to these rows of the one view that it reads."""
    query = f"with {source} as ({table_of(rows)}) from ({queries.catalog()[name].select})"
    with duckdb.connect() as database:
        result = database.sql(query)
        return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]
