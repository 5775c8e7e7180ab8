"""Passes out of trials, in two columns or in a cell such as 3/4."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from ingest.formats.table.cells import BLANKS, FRACTION, Grid, number_or_none
from ingest.formats.table.headers import COUNTS, folded, listed, recognise
from ingest.formats.table.layout import Record, Table
from ingest.source import UnusableError
from ingest.validation import shown

MOST_TRIALS = 1_000_000
KEPT = ("round", "arm", "lane", "task", "scorer", "model", "category", "difficulty")
"""What holds for each of a row's trials. A cost or a time may be their sum or their mean."""


def with_counts(columns: Mapping[str, str], grid: Grid) -> dict[str, str]:
    """The recognised columns, with `passes` if that is the only thing the verdicts can be."""
    counts = recognise(grid.header, COUNTS)
    if "passed" not in columns:
        is_counted = "passes" in counts and "score" not in columns
        return {**columns, "passes": counts["passes"]} if is_counted else dict(columns)
    cells = set(grid.column(grid.header.index(columns["passed"])))
    above_one = any((number_or_none(cell, ".") or 0) > 1 for cell in cells)
    # In a row for one trial, 3/4 is more likely tests than trials.
    if "lane" in columns or not (
        any(map(FRACTION.fullmatch, cells)) or (above_one and "trials" in counts)
    ):
        return dict(columns)
    return {"passes" if field == "passed" else field: name for field, name in columns.items()}


def trials_in(records: Iterable[Record], mark: str | None) -> Iterator[Record]:
    """An attempt for each trial. They are numbered from 1, and the passes come first."""
    counted: list[tuple[Record, int, int]] = []
    for record in records:
        try:
            counted.append((record, 0, 0) if record.fault else (record, *counts_of(record, mark)))
        except UnusableError as error:
            counted.append((record._replace(fault=str(error)), 0, 0))
    if sum(trials for _, _, trials in counted) > MOST_TRIALS:
        raise UnusableError(f"counts more than the limit of {MOST_TRIALS:,} trials; split it")
    for record, passes, trials in counted:
        if record.fault:
            yield record
        shared = {field: record.said[field] for field in KEPT if field in record.said}
        stem = f"{shared['lane']}-" if "lane" in shared else ""
        for trial in range(1, trials + 1):
            own = {"lane": f"{stem}{trial}", "passed": "1" if trial <= passes else "0"}
            yield Record(record.line_no, shared | own, None, f"{record.part}\0{trial}")


def counts_of(record: Record, mark: str | None) -> tuple[int, int]:
    said = record.said
    cells = said.get("passes", ""), said.get("trials", "")
    if all(cell.lower() in BLANKS for cell in cells):
        return 0, 0
    fraction = FRACTION.fullmatch(cells[0])
    passes, trials = (number_or_none(c, mark) for c in (fraction.groups() if fraction else cells))
    stated = shown(cells[0]) if fraction or not cells[1] else " of ".join(map(shown, cells))
    place = f" under {listed([said['under']])}" if "under" in said else ""
    if passes is not None and not cells[1] and not fraction:
        raise UnusableError(
            f"has passes {stated}{place}, but no trials; fill them in, name their column with "
            "--column trials=HEADER, or write a cell such as 3/4"
        )
    if passes is None or trials is None or passes % 1 or trials % 1 or passes < 0:
        raise UnusableError(
            f"has passes {stated}{place}; write whole numbers of passes and of trials, as in 3/4"
        )
    if passes > trials:
        raise UnusableError(f"has passes {stated}{place}, more than its trials; correct one")
    return int(passes), int(trials)


def notes(table: Table) -> Iterator[str]:
    """On a table that has a row for each lane and task, or for several trials."""
    if "passes" in table.positions:
        yield (
            f"was read as passes out of trials, with an attempt for each. If they are points or "
            f"tests of one attempt, give --score {table.header_of('passes')}"
        )
        unread = (table.header_of(f) for f in table.positions if f not in (*KEPT, *COUNTS))
        if names := listed(unread):
            yield f"has columns that enter no figure, as they are not of one trial: {names}"
        return
    counts = recognise(table.grid.header, COUNTS)
    if "trials" in counts and folded(counts["trials"]) != "n" and not table.has("lane"):
        passes = counts.get("passes") or table.labels["columns"].get("passed", "HEADER")
        yield (
            f"has a column {counts['trials']}, but each row was read as one attempt. If a row "
            f"counts passes out of trials, give --column passes={passes}"
        )
