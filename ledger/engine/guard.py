"""Let a user's query read the ledger and do nothing else."""

from __future__ import annotations

import re

import duckdb

import queries
from ledger.engine.duck import DuckSession
from ledger.engine.session import literal
from ledger.errors import LedgerError

ASKS_FOR_CATALOG = re.compile(
    r"\bshow\b|information_schema|duckdb_(views|tables|columns)|\bquery(_table)?\s*\(",
    re.IGNORECASE,
)


def read_only(session: DuckSession, query: str) -> DuckSession:
    try:
        statements = session.connection.extract_statements(query)
    except duckdb.Error as error:
        raise LedgerError(f"The query failed. {error}") from error
    if len(statements) != 1:
        raise LedgerError(f"Give one query; this has {len(statements)} statements.")
    if statements[0].type != duckdb.StatementType.SELECT and not is_pivot(statements[0]):
        raise LedgerError(
            "Only a query that reads is allowed, because a ledger is never altered. "
            "To change what counts, see `roundledger exclude`, `retract` and `rename-arm`."
        )
    if ASKS_FOR_CATALOG.search(query):
        session.prepare(queries.catalog().values())
    # Some table functions write files, so a select alone is not safe.
    location = session.snapshot.location
    paths = ", ".join(literal(location.uri_of(file.name)) for file in session.snapshot.files)
    session.connection.execute(
        f"set allowed_paths = [{paths}]; set enable_external_access = false; "
        "set lock_configuration = true"
    )
    return session


def is_pivot(statement: duckdb.Statement) -> bool:
    """DuckDB makes several steps of a query with a PIVOT, and no longer calls it a select."""
    is_query = re.match(r"\s*(pivot|select|from|with)\b", statement.query, re.IGNORECASE)
    return statement.type == duckdb.StatementType.MULTI and bool(is_query)
