"""The rows and columns that stand beside results without being any: totals, and other facts."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ingest.formats.table.cells import FRACTION, TRUTHS, is_figure
from ingest.formats.table.headers import HEADERS, INDEX, folded, names_of
from ingest.formats.table.layout import Table

SUMMARY = re.compile(
    r"(grand|sub|row|column|col|task|n|num|pct|%)?"
    r"(total|totals|mean|average|avg|overall|(pass|success|solve)(rate|%|@\d+)|stddev|stdev|stderr)"
    r"(score|reward|pass|passed|passes|passrate|solved|resolved|%)?"
)
MAYBE_SUMMARY = {"all", "sum", "count", "median", "std", "rank"}
"""These also name tasks and arms, so they are summaries only if they hold more than verdicts."""

FACT = re.compile(
    r"(is|has|needs|requires|uses|supports|num|n)[\s_].*|.*[\s_](count|id|rate|tokens|seconds|cost|usd)"
    r"|id|weight|level|tier|priority|version|year|size|params|parameters|price|split|fold|enabled|active|valid|verified"
    r"|done|reviewed|included|excluded|flaky|timeout|timed[\s_]out|time|duration|latency|diff"
    r"|difference|delta|accuracy|acc|precision|recall|f1|bleu|rouge.?|em|exact[\s_]match|loss"
)
"""Facts about a row, or measures of it. No arm is called so, though a task may be."""

FIELD_NAMES = names_of(HEADERS)


def is_summary(name: str, cells: Iterable[str]) -> bool:
    if folded(name) in MAYBE_SUMMARY:
        return not are_verdicts(cells)
    return bool(SUMMARY.fullmatch(folded(name).rstrip(":")))


def are_verdicts(cells: Iterable[str]) -> bool:
    return all(
        cell.lower() in TRUTHS or FRACTION.fullmatch(cell) for cell in cells if is_figure(cell)
    )


def summary_lines(table: Table) -> set[int]:
    naming = [table.positions[field] for field in ("arm", "task") if field in table.positions]
    others = [at for at, name in enumerate(table.grid.header) if not is_about_rows(name)]
    return {
        line_no
        for line_no, cells in table.grid.body
        if any(is_summary(cells[at], (cells[other] for other in others)) for at in naming)
    }


def is_about_rows(header: str) -> bool:
    return folded(header) in FIELD_NAMES or bool(INDEX.fullmatch(folded(header)))


def is_fact(header: str) -> bool:
    return bool(FACT.fullmatch(header.lower()))
