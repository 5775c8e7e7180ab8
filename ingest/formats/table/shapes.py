"""A table of any shape as a record for each attempt, and what was assumed on the way."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ingest.formats.table import counts
from ingest.formats.table.extras import SUMMARY
from ingest.formats.table.headers import folded, listed, names_of
from ingest.formats.table.layout import Record, Table
from ingest.formats.table.tokens import Caching, caching
from ingest.formats.table.wide import Wide
from ingest.source import Given, UnusableError


@dataclass(frozen=True)
class Shape:
    table: Table
    wide: Wide | None

    @classmethod
    def of(cls, table: Table) -> Shape:
        return cls(table, Wide.of(table))

    def has(self, field: str) -> bool:
        if not self.wide:
            return self.table.has(field)
        is_kept = field in self.wide.kept and self.table.has(field)
        return is_kept or field in (self.wide.field, self.wide.holds)

    def records(self) -> Iterator[Record]:
        records = (self.wide or self.table).records()
        mark = self.table.labels["decimal_mark"]
        return counts.trials_in(records, mark) if self.has("passes") else records

    def caching(self) -> Caching:
        return Caching(False) if self.wide or self.has("passes") else caching(self.table)

    def lack(self) -> str | None:
        """Why it is no table of results."""
        if not self.has("task"):
            lack = (
                "has no task column, and totals per run cannot be compared task by task. Give "
                "--column task=HEADER, or --column 'task=*' if it has a column for each task"
            )
        elif not (self.wide or self.table.has_verdict):
            across = "lane" if self.has("arm") else "arm"
            lack = (
                "has no verdict; give --column passed=HEADER or --score HEADER, or "
                f"--column '{across}=*' if it has a column for each {across}"
            )
        elif not self.has("arm"):
            lack = (
                "has no arm column; give --arm or --column arm=HEADER, or --column 'arm=*' if it "
                "has a column for each arm"
            )
        else:
            return None
        return f"{lack}. Its columns are {listed(self.table.grid.header, 30)}"

    def check(self, given: Given) -> None:
        for field in [*self.table.supplied, *(["round"] if given.round_id else [])]:
            if (count := len(self.table.column(field))) > 1:
                raise UnusableError(
                    f"names {count} {field}s, and --{field} would merge them; leave that flag out"
                )
        if self.has("passes") and given.design == "lanes":
            raise UnusableError(
                "counts passes without saying in which lane each was; leave out --design lanes"
            )

    def notes(self, grouping: Collection[int]) -> Iterator[str]:
        """`grouping` is the columns that put its tasks in groups."""
        table = self.table
        if self.wide:
            yield from self.wide.notes(grouping)
            if self.has("passes"):
                yield "had cells such as 3/4 read as passes of trials. For points, give --max-score"
        else:
            yield from counts.notes(table)
            yield from score_notes(table)
            for field in ("arm", "task"):
                if sums := listed(
                    sorted(n for n in table.column(field) if SUMMARY.fullmatch(folded(n)))
                ):
                    yield f"has the {field} {sums}, which counts like any other; delete any totals"
        if table.labels.get("max_score") and not self.has("score"):
            yield "has no scores for --max-score to scale; name their column with --score"
        if note := self.caching().note:
            yield note


def score_notes(table: Table) -> Iterator[str]:
    if "score" not in table.positions or "passes" in table.positions:
        return
    header, known = table.header_of("score"), names_of(["score"])
    others = listed(name for name in table.grid.header if name != header and folded(name) in known)
    if others and not (table.labels.get("score_name") or table.labels.get("score_column")):
        yield f"has its scores taken from {header}, not {others}; --score picks another column"
    elif others and table.has("max_score"):
        yield (
            f"has {table.header_of('max_score')} taken as the maximum of {header}. If it is not, "
            "give --column max_score= with no header, and --max-score"
        )
