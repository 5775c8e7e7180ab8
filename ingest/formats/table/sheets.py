"""A file that holds a table of results. It is one round, unless it names several."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from heapq import merge
from operator import attrgetter
from pathlib import Path
from typing import Any

from ingest import events, files
from ingest.formats.table import opening
from ingest.formats.table.cells import Grid, decimal_mark
from ingest.formats.table.counts import with_counts
from ingest.formats.table.groups import Groups
from ingest.formats.table.headers import CACHE, GROUPS, HEADERS, MAIN, recognise
from ingest.formats.table.identity import Keys
from ingest.formats.table.layout import FLAGS, Record, Table
from ingest.formats.table.rows import RowReader, stated
from ingest.formats.table.shapes import Shape
from ingest.records import Document
from ingest.source import Found, Given, Piece, Skipped, Source, Stated, UnusableError
from ingest.validation import Problem, Reading, leniently, suggestion


def find(path: Path, head: bytes, given: Given) -> list[Found] | None:
    sheet = opening.sheet_at(path, given)
    if not isinstance(sheet, opening.Sheet):
        return [sheet] if sheet else None
    try:
        labels = sheet.labels | layout(sheet.grid, sheet.labels["delimiter"]) | choices(given)
        shape = Shape.of(Table.of(sheet.grid, labels))
        if lack := shape.lack():
            raise UnusableError(lack)
    except UnusableError as error:
        if sheet.is_meant:
            raise
        return [Skipped(str(path), str(error))]
    shape.check(given)
    if (groups := Groups.of(shape)).faults:
        raise UnusableError(groups.faults[0])
    name, notes = Path(files.plain_name(path)), [*shape.notes(groups.columns), *groups.notes]
    only = min(shape.table.column("round"), default=name.stem)
    load = partial(files.read_document, path)
    return [
        Source(
            round_id=given.round_id or share or only,
            path=name.name,
            reader="table",
            origin=str(path),
            load=load,
            labels=labels | {"share": share},
            is_loose=True,
            lanes=sorted({result.lane_id for result in results}),
            mask=opening.masker(labels),
            results=results,
            notes=notes,
        )
        for share, results in shares(shape).items()
    ]


def shares(shape: Shape) -> Mapping[str | None, set[Stated]]:
    """The results of each round that it names, or all under None if it names at most one."""
    named = sorted(shape.table.column("round"))
    found: dict[str | None, set[Stated]] = (
        {name: set() for name in named} if named[1:] else {None: set()}
    )
    for record in shape.records():
        if not record.fault:
            found[None if None in found else record.said["round"]].add(stated(record.said))
    return found


def layout(grid: Grid, delimiter: str | None) -> dict[str, Any]:
    """The labels that follow from the cells."""
    columns = with_counts(recognise(grid.header, MAIN | CACHE), grid)
    # A model called 4.5 says nothing of how the table writes its numbers.
    naming = {columns.get(field) for field in ("round", "model", *FLAGS)}
    figures = (set(grid.column(at)) for at, name in enumerate(grid.header) if name not in naming)
    return {
        "decimal_mark": decimal_mark(set().union(*figures), delimiter or ","),
        "columns": columns,
    }


def choices(given: Given) -> dict[str, Any]:
    """The labels that follow from flags. Each holds until the operator says otherwise."""
    labels: dict[str, Any] = given.labels() | given.scoring()
    overruled = FLAGS | {"score": "score_name"}
    labels |= {f"{field}_column": None for field, key in overruled.items() if key in labels}
    fields = [*HEADERS, *GROUPS]
    for field, header in given.columns.items():
        if field not in fields:
            hint = suggestion(field, fields)
            raise UnusableError(f"--column has no field {field}{hint}; use {', '.join(fields)}")
        labels[f"{field}_column"] = header
    return labels | ({"design": given.design} if given.design else {})


class Parsed:
    """A whole table, with its rows sorted into rounds."""

    def __init__(self, content: bytes, labels: Mapping[str, Any]) -> None:
        shape = Shape.of(Table.of(opening.grid_in(content, labels), labels))
        if lack := shape.lack():  # The flags of an earlier revision may not fit this one.
            raise UnusableError(lack)
        self.shape, self.keys, self.groups = shape, Keys(shape), Groups.of(shape)
        self.is_cache_apart = shape.caching().is_apart

    def records(self, share: str | None) -> Iterable[Record]:
        """A row that names no round is a fault of every round."""
        if not share:
            return self.shape.records()
        own, unnamed = (self._by_round.get(name, []) for name in (share, None))
        return merge(own, unnamed, key=attrgetter("line_no"))

    @cached_property
    def _by_round(self) -> dict[str | None, list[Record]]:
        found = defaultdict(list)
        for record in self.shape.records():
            found[record.said.get("round")].append(record)
        return found


@lru_cache(maxsize=1)
def parsed_once(content: bytes, labels_as_json: str) -> Parsed:
    """Each round of a table is read from the whole file, one round after the other."""
    return Parsed(content, json.loads(labels_as_json))


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    labels, share = piece.labels, piece.labels["share"]
    common = json.dumps({**labels, "share": None})
    table = parsed_once(content, common) if share else Parsed(content, labels)
    reader = RowReader(labels, table.is_cache_apart, table.shape.has("score"))
    keys, groups = table.keys, table.groups
    yield 1, Document()
    yield from ((1, Problem(f"the table {fault}")) for fault in groups.faults)
    design = labels.get("design", "independent")
    yield from leniently(events.RoundOpened, 1, "the table", design=design)
    for record in table.records(share):
        try:
            if record.fault:
                raise UnusableError(record.fault)
            key, its_groups = keys.of(record), groups.of_record(record)
            yield from reader.read(record.line_no, record.said, key, its_groups)
        except UnusableError as error:
            yield record.line_no, Problem(f"the row {error}")
