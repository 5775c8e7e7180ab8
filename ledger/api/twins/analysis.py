"""Compare arms, and weigh the evidence."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from ledger.api.twins.base import AsOf, Base, frame

if TYPE_CHECKING:
    import polars as pl

    from ledger.stats.comparison import Comparison
    from ledger.stats.question import Options


class Analysis(Base):
    def compare(
        self, baseline: str | None = None, *, as_of: AsOf = None, **options: Unpack[Options]
    ) -> pl.DataFrame:
        """A row for each arm, metric and scope. `is_headline` marks the one that gives the verdict.

        Options: `arms`, `metrics`, `scorer`, `primary`, `primary_arm`, `fixed_rounds`, `errors`,
        `real_builds`, and the filters `rounds`, `tags`, `repos`, `tasks`, `modes` and `models`.
        """
        from ledger.stats.results import finding_rows

        return frame(finding_rows(self._warned(baseline, as_of, options)))

    def compare_by_round(
        self, baseline: str | None = None, *, as_of: AsOf = None, **options: Unpack[Options]
    ) -> pl.DataFrame:
        """Each round's own difference, and the running one up to it. Options as for `compare`."""
        from ledger.stats.results import round_rows

        return frame(round_rows(self._warned(baseline, as_of, options)))

    def plan(
        self,
        baseline: str | None = None,
        *,
        effect: float,
        as_of: AsOf = None,
        **options: Unpack[Options],
    ) -> pl.DataFrame:
        """The lanes or rounds needed to see a difference of `effect`. Options as for `compare`."""
        from ledger.stats.planning import plan

        return frame(plan(self._warned(baseline, as_of, options), effect))

    def claim(
        self, baseline: str | None = None, *, as_of: AsOf = None, **options: Unpack[Options]
    ) -> pl.DataFrame:
        """What a public claim requires, and whether each is met. Options as for `compare`."""
        from ledger.stats.claims import claims

        return frame(claims(self._warned(baseline, as_of, options)))

    def audit(self, round_id: str | None = None, *, as_of: AsOf = None) -> pl.DataFrame:
        """The view `evidence_flags`, for one round or all."""
        from ledger.reports.audit_page import FLAGS

        return self._session(as_of, round_id).frame(FLAGS)

    def agreement(self, round_id: str | None = None, *, as_of: AsOf = None) -> pl.DataFrame:
        """The agents' own scores against the judge's: a row for each arm, and one for all."""
        from ledger.stats.agreement import agreement

        return frame(agreement(self._session(as_of, round_id)))

    def _comparison(
        self, baseline: str | None = None, as_of: AsOf = None, **options: Unpack[Options]
    ) -> Comparison:
        from ledger.stats.comparison import compare
        from ledger.stats.question import Question

        return compare(self._session(as_of), Question(baseline, **options))

    def _warned(self, baseline: str | None, as_of: AsOf, options: Options) -> Comparison:
        """A frame has no room for the rounds that were left out, so they go to the log."""
        import logging

        from ledger.stats.caveats import warnings

        comparison = self._comparison(baseline, as_of, **options)
        for warning in warnings(comparison):
            logging.getLogger("roundledger").warning(warning)
        return comparison
