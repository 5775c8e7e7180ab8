"""Values as SQL. Parameters would do, but binding one makes DuckDB import NumPy."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def literal(value: str | float | None) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"
    if isinstance(value, float):
        return f"cast('{value}' as double)"
    return "null" if value is None else str(value).lower()


def one_of(column: str, values: Iterable[str]) -> str:
    listed = ", ".join(map(literal, sorted(values)))
    return f"{column} in ({listed})" if listed else "false"


def table_of(rows: Sequence[Mapping[str, Any]]) -> str:
    """A query that gives these rows, of which there is at least one."""
    listed = ",\n".join(f"({', '.join(map(literal, row.values()))})" for row in rows)
    return f"select * from (values\n{listed}\n) as listed ({', '.join(rows[0])})"
