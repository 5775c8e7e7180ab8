"""The Python twin of each command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ledger.api.twins.analysis import Analysis
from ledger.api.twins.base import AsOf, frame
from ledger.api.twins.corrections import Corrections
from ledger.api.twins.harness import Harness
from ledger.api.twins.reading import Reading
from ledger.api.twins.upkeep import Upkeep

if TYPE_CHECKING:
    import polars as pl


class Ledger(Reading, Analysis, Corrections, Upkeep, Harness):
    """A ledger at `path`, else at `ROUNDLEDGER_PATH`, else at `data/ledger`.

    Each call sees the latest whole commit. `as_of`, a commit's number or head, goes back in time.
    With `engine="spark"`, Spark answers questions: here, or at `remote`, such as `sc://host:15002`.
    """

    def list_tasks(self, **options: Any) -> pl.DataFrame:
        """A row for each hidden-check task. Options as in docs/tasks.md."""
        from ledger.rounds.tasks.corpus import listing
        from ledger.rounds.tasks.options import Options

        return frame(listing(Options(**options)))

    def validate(self, **options: Any) -> pl.DataFrame:
        """A row for each task: `ok` if its reference passes, or its starter is rejected."""
        from ledger.rounds.tasks.bench import Bench
        from ledger.rounds.tasks.options import Options
        from ledger.rounds.tasks.validating import validate

        options.setdefault("solution", "reference")
        return frame(validate(Bench(self, Options(**options))).rows)

    def run_all(self, **options: Any) -> pl.DataFrame:
        """Run `agent_cmd` on hidden-check tasks and record the study. A row for each attempt."""
        from ledger.rounds.tasks.bench import Bench
        from ledger.rounds.tasks.options import Options
        from ledger.rounds.tasks.studies import run

        return frame(run(Bench(self, Options(**options)), as_study=True).rows)

    def report_html(
        self, round_id: str | None = None, *, as_of: AsOf = None, baseline: str | None = None
    ) -> str:
        """One offline page about a round, or about every round. It leaves out the answer key."""
        from ledger.reports.html import html_report

        return html_report(self, round_id, as_of, baseline)
