"""Open a session on a ledger as it is now, or as it was."""

from __future__ import annotations

from importlib.util import find_spec

from ledger.engine.base import Engine
from ledger.engine.duck import DuckEngine
from ledger.engine.session import Session
from ledger.errors import LedgerError, NotFoundError
from ledger.names import require
from ledger.store.snapshot import Snapshot
from queries.literals import literal

RETRACTIONS = "corrections where correction = 'retract' and is_in_force"


def open_session(
    snapshot: Snapshot,
    as_of: int | str | None = None,
    round_id: str | None = None,
    engine: str = "duckdb",
    remote: str | None = None,
    *,
    or_retracted: bool = False,
) -> Session:
    """With `round_id`, it reads only that round, which must exist."""
    session = Session(engine_named(engine)(snapshot, snapshot.at(as_of), round_id, remote))
    if round_id is None:
        return session
    if not session.tuples(f"select seq from sources where round_id = {literal(round_id)} limit 1"):
        where = "The ledger" if as_of is None else f"As of commit {as_of}, the ledger"
        require(round_id, session.of_all_rounds().values("round_id", "sources"), "round", where)
    if not or_retracted and (reasons := session.values("reason", RETRACTIONS)):
        raise NotFoundError(
            f"Round {round_id} is retracted: {reasons[0]}. `roundledger restore` brings it back, "
            "and --as-of shows it as it was."
        )
    return session


def engine_named(name: str) -> type[Engine]:
    if name == "duckdb":
        return DuckEngine
    if not all(map(find_spec, ("pyspark", "sqlglot", "grpc"))):
        raise LedgerError("The Spark engine needs an extra. In a clone: pip install '.[spark]'")
    from ledger.engine.spark import SparkEngine

    return SparkEngine
