"""Let a user's query read the ledger and do nothing else."""

from __future__ import annotations

import re

import duckdb

import queries
from ledger.engine.base import Engine
from ledger.engine.duck import DuckEngine
from ledger.engine.session import Session
from ledger.engine.spilling import LIFT
from ledger.errors import LedgerError
from queries.literals import literal

ASKS_FOR_CATALOG = re.compile(
    r"\bshow\b|information_schema|duckdb_(views|tables|columns)|\bquery(_table)?\s*\(",
    re.IGNORECASE,
)
CAN_CALL_JAVA = {"reflect", "try_reflect", "java_method", "identifier"}


def confined(engine: Engine, query: str) -> Session:
    """A session for this query. The engine must be a new one, since it is locked down for good."""
    if isinstance(engine, DuckEngine):
        guard_duckdb(engine, query)
    else:
        guard_spark(query)
    return Session(engine)


def require_one_query(only_reads: list[bool]) -> None:
    """Takes a verdict on each statement."""
    if len(only_reads) != 1:
        raise LedgerError(f"Give one query; this has {len(only_reads)} statements.")
    if not only_reads[0]:
        raise LedgerError(
            "Only a query that reads is allowed, because a ledger is never altered. "
            "To change what counts, see `roundledger exclude`, `retract` and `rename-arm`."
        )


def guard_spark(query: str) -> None:
    """Spark is sent only what is printed from this parse, and its session opens no file by name."""
    from sqlglot import exp

    from ledger.engine.spark.dialect import parse

    def only_reads(statement: exp.Expr) -> bool:
        called = {function.name.lower() for function in statement.find_all(exp.Anonymous)}
        writes = statement.find(exp.DML, exp.DDL, exp.Into, exp.Command)
        return isinstance(statement, exp.Query) and not writes and not called & CAN_CALL_JAVA

    require_one_query([only_reads(statement) for statement in parse(query)])


def guard_duckdb(engine: DuckEngine, query: str) -> None:
    with engine.cursor() as cursor:
        statements = cursor.extract_statements(query)
    require_one_query(
        [each.type == duckdb.StatementType.SELECT or is_pivot(each) for each in statements]
    )
    if ASKS_FOR_CATALOG.search(query):
        engine.make(queries.catalog().values())
    # Some table functions write files, so a select alone is not safe.
    location = engine.snapshot.location
    paths = ", ".join(literal(location.uri_of(file.name)) for file in engine.snapshot.files)
    engine.table(
        f"{LIFT}; set allowed_paths = [{paths}]; set enable_external_access = false; "
        "set lock_configuration = true"
    )


def is_pivot(statement: duckdb.Statement) -> bool:
    """DuckDB makes several steps of a query with a PIVOT, and no longer calls it a select."""
    is_query = re.match(r"\s*(pivot|select|from|with)\b", statement.query, re.IGNORECASE)
    return statement.type == duckdb.StatementType.MULTI and bool(is_query)
