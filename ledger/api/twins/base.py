"""Where a ledger is, and how to open it."""

from __future__ import annotations

import os
from os import PathLike
from typing import TYPE_CHECKING

from ledger.engine.choice import EngineName, choose
from ledger.store.location import locate

if TYPE_CHECKING:
    import polars as pl

    from ledger.engine.session import Row, Session
    from ledger.store.snapshot import Snapshot

StrPath = str | PathLike[str]
AsOf = int | str | None


class Base:
    def __init__(
        self,
        path: StrPath | None = None,
        *,
        engine: EngineName = "duckdb",
        remote: str | None = None,
    ) -> None:
        self._engine = choose(engine, remote)
        self._location = locate(path)
        self._is_named = bool(path or os.environ.get("ROUNDLEDGER_PATH"))

    def __repr__(self) -> str:
        return f"Ledger({self.path!r})"

    @property
    def path(self) -> str:
        return str(self._location)

    def _snapshot(self) -> Snapshot:
        from ledger.store.snapshot import Snapshot

        return Snapshot(self._location)

    def _session(self, as_of: AsOf = None, round_id: str | None = None) -> Session:
        from ledger.api.lookup import round_session

        if round_id is None:
            return self._engine(self._snapshot(), as_of, None)
        return round_session(self._snapshot(), round_id, as_of, engine=self._engine)


def frame(rows: list[Row]) -> pl.DataFrame:
    import polars as pl

    found = pl.DataFrame(rows, infer_schema_length=None)
    # A figure that is unknown on every row is still a figure.
    return found.with_columns(
        pl.col(name).cast(pl.String if name in ("arm", "note") else pl.Float64)
        for name, dtype in found.schema.items()
        if dtype == pl.Null
    )
