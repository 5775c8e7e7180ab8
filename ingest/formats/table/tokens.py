"""Whether a table's input tokens include those of its cache columns, as the ledger's do."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ingest.formats.table.cells import number_or_none
from ingest.formats.table.headers import folded
from ingest.formats.table.layout import Table

PARTS = ("cached_input_tokens", "cache_write_tokens")
ANTHROPIC = {"cachereadinputtokens", "cachecreationinputtokens"}
"""The API that has these names counts them apart from `input_tokens`."""


class Caching(NamedTuple):
    is_apart: bool
    note: str | None = None


def caching(table: Table) -> Caching:
    """One answer for the whole table, from the best evidence that it has."""
    parts = [table.header_of(field) for field in PARTS if field in table.positions]
    if not parts or "input_tokens" not in table.positions or table.has("uncached_input_tokens"):
        return Caching(False)
    header, cache = table.header_of("input_tokens"), " and ".join(parts)
    added = f"had {cache} added to {header}, since"
    rows = [row for row in counts(table) if row.cache]
    if proof := next((row for row in rows if row.cache > row.input), None):
        return Caching(True, f"{added} line {proof.line_no} has more of them than of input")
    if not rows or table.labels.get("uncached_input_tokens_column") == "":
        return Caching(False)
    unless = "If it includes them already, give --column uncached_input_tokens="
    if all(row.beyond_total == 0 for row in rows):
        return Caching(True, f"{added} total_tokens counts them apart. {unless} with no header")
    if ANTHROPIC & set(map(folded, parts)) and any(row.beyond_total != row.cache for row in rows):
        return Caching(True, f"{added} Anthropic's API counts them apart. {unless} with no header")
    return Caching(
        False,
        f"was read as if {header} includes {cache}. If it does not, give "
        f"--column uncached_input_tokens={header}",
    )


class Counts(NamedTuple):
    line_no: int
    input: float
    cache: float
    beyond_total: float | None
    """By how much input, cache and output together exceed the row's `total_tokens`."""


def counts(table: Table) -> Iterator[Counts]:
    names = [folded(name) for name in table.grid.header]
    total_at = names.index("totaltokens") if "totaltokens" in names else None
    places = [*map(table.positions.get, ("input_tokens", *PARTS, "output_tokens")), total_at]
    for line_no, cells in table.grid.body:
        given, read, written, output, total = (
            None if at is None else number_or_none(cells[at], None) for at in places
        )
        if given is not None:
            cache = (read or 0) + (written or 0)
            beyond = None if total is None else given + cache + (output or 0) - total
            yield Counts(line_no, given, cache, beyond)


def spending(values: Mapping[str, Any], is_apart: bool) -> dict[str, Any]:
    """A row's figures as the fields of `token_usage`."""
    spent = {key: values[key] for key in ("input_tokens", *PARTS, "output_tokens") if key in values}
    fresh = spent.get("input_tokens") if is_apart else values.get("uncached_input_tokens")
    if fresh is not None and (is_apart or "input_tokens" not in spent):
        spent["input_tokens"] = fresh + sum(spent.get(part, 0) for part in PARTS)
    return spent | ({"cost_usd": values["cost"]} if "cost" in values else {})
