"""Reports, queries and exports."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledger.api.twins.base import AsOf, Base, StrPath, frame
from ledger.errors import UsageError

if TYPE_CHECKING:
    import polars as pl


class Reading(Base):
    def report(self, round_id: str | None = None, *, as_of: AsOf = None) -> pl.DataFrame:
        """A row for each arm of one round, or of every round."""
        from ledger.reports.overview import overview_query

        session = self._session(as_of, round_id)
        return session.frame(overview_query(session))

    def report_document(self, round_id: str, *, as_of: AsOf = None) -> dict[str, Any]:
        """The protocol's report of a round, with our additions under keys of their own."""
        from ledger.reports.protocol import round_report

        return round_report(self._session(as_of, round_id), round_id)

    def sql(self, query: str, *, as_of: AsOf = None) -> pl.DataFrame:
        """Run one query over the views. It can read the ledger and do nothing else."""
        from ledger.engine.guard import read_only

        return read_only(self._session(as_of), query).frame(query)

    def rounds(self, *, as_of: AsOf = None) -> pl.DataFrame:
        """The view `rounds`."""
        return self.sql("select * from rounds order by round_id", as_of=as_of)

    def log(self) -> pl.DataFrame:
        """The commits, newest first."""
        from ledger.api.history import log
        from ledger.engine.duck import DuckSession

        return frame(log(DuckSession(self._snapshot())))

    def export(
        self, round_id: str | None = None, *, out: StrPath, public: bool = False, as_of: AsOf = None
    ) -> pl.DataFrame:
        """Write a round's files under the folder `out`, or the whole ledger as JSONL."""
        from ledger.api import exporting, lookup
        from ledger.engine.duck import DuckSession

        if round_id is None:
            if public:
                raise UsageError("--public needs a round; an export of the whole ledger holds all.")
            return frame(exporting.export_ledger(DuckSession(self._snapshot(), as_of), Path(out)))
        session = lookup.round_session(self._snapshot(), round_id, as_of, or_retracted=True)
        return frame(exporting.export_round(session, Path(out), public))

    def export_views(self, out: StrPath, *, as_of: AsOf = None) -> None:
        """Write a DuckDB database with every view, or a script if `out` ends in `.sql`."""
        from ledger.api.exporting import export_views
        from ledger.engine.duck import DuckSession

        export_views(DuckSession(self._snapshot(), as_of), Path(out))
