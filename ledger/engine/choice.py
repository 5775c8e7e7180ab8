"""Which engine answers. Nothing of it is imported until it does."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal

from ledger.errors import LedgerError, UsageError

if TYPE_CHECKING:
    from ledger.engine.session import Session
    from ledger.store.snapshot import Snapshot

EngineName = Literal["duckdb", "spark"]
Engine = Callable[["Snapshot", int | str | None, str | None], "Session"]
"""It opens a session on a snapshot, as of a commit, for one round or all."""


def choose(name: EngineName, remote: str | None) -> Engine:
    if name == "spark":
        return partial(on_spark, remote=remote)
    if name != "duckdb":
        raise UsageError(f"The engine must be duckdb or spark, not {name!r}.")
    if remote is not None:
        raise UsageError("--remote needs --engine spark.")
    return on_duckdb


def on_duckdb(snapshot: Snapshot, as_of: int | str | None, round_id: str | None) -> Session:
    from ledger.engine.duck import DuckSession

    return DuckSession(snapshot, as_of, round_id)


def on_spark(
    snapshot: Snapshot, as_of: int | str | None, round_id: str | None, remote: str | None
) -> Session:
    if not all(map(find_spec, ("pyspark", "sqlglot", "grpc"))):
        raise LedgerError("The Spark engine needs an extra. In a clone: pip install '.[spark]'")
    from ledger.engine.spark import SparkSession

    return SparkSession(snapshot, as_of, round_id, remote)
