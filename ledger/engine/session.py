"""Ask questions of one state of a ledger."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import queries
from ledger.engine.base import Engine
from ledger.store.chain import sha256
from ledger.store.snapshot import Commit
from queries.view import View

if TYPE_CHECKING:
    import polars as pl

Row = dict[str, Any]


@dataclass(frozen=True)
class Session:
    """A query's answer never depends on what was asked before, so threads can share a session.

    Scoping gives a new session on the same engine. There, a view that the scope changes is kept
    under a name made from its SQL, and all the others are shared.
    """

    engine: Engine
    changed: Mapping[str, View] = field(default_factory=dict)

    @property
    def commit(self) -> Commit:
        return self.engine.commit

    def replaced(self, name: str, select: str) -> Session:
        """A session in which this query stands in for a view."""
        return Session(
            self.engine, {**self.changed, name: replace(self._view(name), select=select)}
        )

    def settled(self, name: str, select: str) -> Session:
        """As `replaced`, but the query is answered now, and no later scope changes its rows."""
        select = self._prepared(select)
        view = replace(self._view(name), name=named_for(name, select), select=select)
        self.engine.make([view])
        return self.replaced(name, f"select * from {view.name}")

    def narrowed(self, name: str, condition: str, is_kept: bool = False) -> Session:
        """A session in which a view has only the rows that meet the condition.

        With `is_kept`, so few are expected that even a large view is computed once.
        """
        whole = self._view(name)
        select = f"select * from ({whole.select}) as whole where {condition}"
        header = whole.header.replace("Large.", "") if is_kept else whole.header
        view = replace(whole, header=header, select=select)
        return Session(self.engine, {**self.changed, name: view})

    def of_all_rounds(self) -> Session:
        return replace(self, engine=self.engine.of_all_rounds())

    def make(self, *names: str) -> None:
        """Work these views out now, side by side."""
        self._prepared(" ".join(names))

    def table(self, query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The names of the columns, and the rows."""
        return self.engine.table(self._prepared(query))

    def frame(self, query: str) -> pl.DataFrame:
        return self.engine.frame(self._prepared(query))

    def tuples(self, query: str) -> list[tuple[Any, ...]]:
        return self.table(query)[1]

    def rows(self, query: str) -> list[Row]:
        names, rows = self.table(query)
        return [dict(zip(names, values, strict=True)) for values in rows]

    def values(self, column: str, source: str) -> list[Any]:
        """The distinct values of a column, in order, without null."""
        found = self.tuples(f"select distinct {column} from {source}")
        return sorted(value for (value,) in found if value is not None)

    def _view(self, name: str) -> View:
        return self.changed.get(name) or queries.catalog()[name]

    def _prepared(self, query: str) -> str:
        """Have the engine make what the query needs, and point the query at that."""
        catalog = queries.catalog()
        made: dict[str, View] = {}

        def resolve(name: str) -> str:
            if name not in made:
                view = self._view(name)
                select = pointed(view.select, {n: resolve(n) for n in view.reads & catalog.keys()})
                if select != catalog[name].select:
                    view = replace(view, name=named_for(name, select), select=select)
                made[name] = view
            return made[name].name

        query = pointed(query, {name: resolve(name) for name in queries.named_in(query)})
        self.engine.make(made.values())
        return query


def named_for(name: str, select: str) -> str:
    return f"{name}_{sha256(select.encode())[:16]}"


def pointed(query: str, targets: Mapping[str, str]) -> str:
    """The query, with each of these names standing for its target."""
    steps = [f"{n} as (select * from {t})" for n, t in sorted(targets.items()) if n != t]
    own = re.match(r"(?:\s|--.*\n)*(with(?:\s+recursive)?)\b", query)
    opening, rest = (own[1], f",{query[own.end() :]}") if own else ("with", query)
    return f"{opening} {', '.join(steps)} {rest}" if steps else query
