"""Keep DuckDB's memory flat, by letting it put what does not fit in a private temporary folder."""

from __future__ import annotations

from collections.abc import Callable
from shutil import rmtree
from tempfile import mkdtemp
from typing import TypeVar
from weakref import finalize

import duckdb

from queries.literals import literal

Result = TypeVar("Result")

LEAST_BYTES, BYTES_A_THREAD = 1_200_000_000, 150_000_000
LIFT = "reset memory_limit"


def limit(database: duckdb.DuckDBPyConnection, owner: object) -> None:
    """Never above DuckDB's own limit, which knows the machine. The folder goes with its owner."""
    folder = mkdtemp(prefix="roundledger-")
    finalize(owner, rmtree, folder, ignore_errors=True)
    ((own, threads),) = database.execute(
        "select parse_formatted_bytes(current_setting('memory_limit')), current_setting('threads')"
    ).fetchall()
    size = min(own, max(LEAST_BYTES, threads * BYTES_A_THREAD))
    database.execute(f"set memory_limit = '{size}B'; set temp_directory = {literal(folder)}")


def insist(cursor: duckdb.DuckDBPyConnection, ask: Callable[[], Result]) -> Result:
    """Some work cannot spill, and is worth more memory rather than an error."""
    try:
        return ask()
    except duckdb.OutOfMemoryException:
        cursor.execute(LIFT)
        return ask()
