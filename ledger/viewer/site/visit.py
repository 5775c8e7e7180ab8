"""One request for a page: what it asks, under which filters, and the command that answers it."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any, TypeVar, cast

from ledger.engine.session import Session
from ledger.errors import NotFoundError
from ledger.reports import filter_notes
from ledger.stats.selection import Filters
from ledger.viewer.site.source import Source

PARAMETERS = {option[2:]: name for name, option in filter_notes.OPTIONS.items()}
"""A filter stands in an address as its option does in a command, less the dashes."""
OWN = "of-"
"""Before a link's key that is also a filter's name. It picks from what the filters leave."""
SINGLE = ("real_builds", "errors")
ROWS_ON_A_PAGE = 100

Link = Callable[..., str | None]
Context = dict[str, Any]
T = TypeVar("T")


@dataclass(frozen=True)
class Visit:
    source: Source
    keys: Mapping[str, str]
    """Those of the link that led here."""
    link: Link
    filters: Filters = field(default_factory=lambda: Filters())
    baseline: str | None = None
    withhold: Callable[[str], str] = str
    is_live: bool = True
    held: dict[Any, Any] = field(default_factory=dict)
    """Visits to one state of a ledger under the same filters may share this."""

    @property
    def session(self) -> Session:
        return self.source.session()

    def once(self, key: Any, work: Callable[[], T]) -> T:
        if key not in self.held:
            self.held[key] = work()
        return cast(T, self.held[key])

    def number(self, key: str, usual: int = 1) -> int:
        typed = self.keys.get(key, str(usual))
        if not (typed.isascii() and typed.isdigit() and len(typed) < 10):
            raise NotFoundError(f"The {key} must be a whole number.")
        return int(typed)

    def paged(self, page: str, rows: Sequence[T]) -> Context:
        number, count = self.number("page"), max(1, ceil(len(rows) / ROWS_ON_A_PAGE))
        if not 1 <= number <= count:
            raise NotFoundError(f"There is no page {number}; the last is {count}.")

        def to(other: int) -> str | None:
            keys = {**self.keys, "page": other if other > 1 else None}
            return self.link(page, **keys) if 1 <= other <= count else None

        return {
            "rows": rows[(number - 1) * ROWS_ON_A_PAGE : number * ROWS_ON_A_PAGE],
            "pager": {
                "number": number,
                "count": count,
                "back": to(number - 1),
                "on": to(number + 1),
            },
        }

    def command(
        self, *words: str | None, is_filtered: bool = False, ends: Sequence[str] = ()
    ) -> str:
        """A site that is sent to others names no folder of this machine."""
        said = ["roundledger", *filter(None, words)]
        said += filter_notes.options(self.filters) if is_filtered else ()
        if self.source.as_of is not None or not self.is_live:
            said += ["--as-of", str(self.session.commit.commit_no)]
        said += ["--ledger", self.source.named] if self.source.named and self.is_live else ()
        return shlex.join([*said, *ends])

    @property
    def own_parameters(self) -> dict[str, str]:
        """What a form sends along, so as to stay on this page."""
        return {parameter(key): value for key, value in self.keys.items() if key != "page"}

    @property
    def baseline_option(self) -> tuple[str, ...]:
        return ("--baseline", self.baseline) if self.baseline else ()


def parameter(key: str) -> str:
    return OWN * (key in PARAMETERS) + key


def filters_in(query: Mapping[str, Sequence[str]]) -> Filters:
    """A form sends its empty fields too."""
    given = {name: [*filter(None, query.get(key, ()))] for key, name in PARAMETERS.items()}
    found = {name: got[-1] if name in SINGLE else got for name, got in given.items() if got}
    return cast(
        Filters, {name: got for name, got in found.items() if (name, got) != ("errors", "exclude")}
    )
