"""Let a user's query read the ledger and do nothing else."""

from __future__ import annotations

import re

import duckdb

import queries
from ledger.engine.session import Session, literal
from ledger.errors import LedgerError

ASKS_FOR_CATALOG = re.compile(
    r"\bshow\b|information_schema|duckdb_(views|tables|columns)|\bquery(_table)?\s*\(",
    re.IGNORECASE,
)


def read_only(session: Session, query: str) -> Session:
    try:
        statements = session.connection.extract_statements(query)
    except duckdb.Error as error:
        raise LedgerError(f"The query failed. {error}") from error
    if len(statements) != 1 and not is_pivot(query, statements):
        raise LedgerError(f"Give one query; this has {len(statements)} statements.")
    if statements[-1].type != duckdb.StatementType.SELECT:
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


def is_pivot(query: str, statements: list[duckdb.Statement]) -> bool:
    """DuckDB turns one PIVOT into several statements, though no semicolon divides them."""
    return bool(statements) and ";" not in query.strip().rstrip(";")
