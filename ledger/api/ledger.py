"""The Python twin of each command. Methods import what they need, so a command starts quickly."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, Literal, Unpack

from ledger.api.harness import Harness
from ledger.errors import UsageError
from ledger.store.location import locate

if TYPE_CHECKING:
    import polars as pl

    from ledger.api.results import IngestSummary
    from ledger.engine.session import Row, Session
    from ledger.stats.comparison import Comparison
    from ledger.stats.question import Options
    from ledger.store.findings import Verification
    from ledger.store.rebuilding import Rebuilt
    from ledger.store.snapshot import Snapshot

StrPath = str | PathLike[str]
AsOf = int | str | None


class Ledger(Harness):
    """A ledger at `path`, else at `ROUNDLEDGER_PATH`, else at `data/ledger`.

    Each call sees the latest whole commit. `as_of`, a commit's number or head, goes back in time.
    """

    def __init__(self, path: StrPath | None = None) -> None:
        self._location = locate(path)
        self._is_named = bool(path or os.environ.get("ROUNDLEDGER_PATH"))

    def __repr__(self) -> str:
        return f"Ledger({self.path!r})"

    @property
    def path(self) -> str:
        return str(self._location)

    def ingest(
        self,
        *paths: StrPath,
        round_id: str | None = None,
        arm: str | None = None,
        lane_id: str | None = None,
        task_id: str | None = None,
        revise: bool = False,
        keep_secrets: bool = False,
        design: Literal["lanes", "independent"] | None = None,
        columns: Mapping[str, str] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> IngestSummary:
        """Append what is new in files and folders as one commit. `-` is standard input."""
        from ingest.source import Given
        from ledger.api.ingesting import ingest

        given = Given(round_id, arm, lane_id, task_id, design, columns or {})
        return ingest(self._location, paths, given, revise, keep_secrets, progress)

    def watch(
        self,
        *paths: StrPath,
        interval: float = 2,
        stop: Event | None = None,
        round_id: str | None = None,
        arm: str | None = None,
        lane_id: str | None = None,
        task_id: str | None = None,
        revise: bool = False,
        keep_secrets: bool = False,
        design: Literal["lanes", "independent"] | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> Iterator[IngestSummary]:
        """Follow a running round until `stop` is set, and yield each ingest that has news."""
        from ingest.source import Given
        from ledger.api.watching import Watch

        given = Given(round_id, arm, lane_id, task_id, design, columns or {})
        watch = Watch(self._location, paths, given, revise, keep_secrets, interval)
        return watch.follow(stop or Event())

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

    def report(self, round_id: str | None = None, *, as_of: AsOf = None) -> pl.DataFrame:
        """A row for each arm of one round, or of every round."""
        from ledger.reports.overview import overview_query

        session = self._session(as_of, round_id)
        return session.frame(overview_query(session))

    def report_document(self, round_id: str, *, as_of: AsOf = None) -> dict[str, Any]:
        """The protocol's report of a round, with our additions under keys of their own."""
        from ledger.reports.protocol import round_report

        return round_report(self._session(as_of, round_id), round_id)

    def report_html(
        self, round_id: str | None = None, *, as_of: AsOf = None, baseline: str | None = None
    ) -> str:
        """One offline page about a round, or about every round. It leaves out the answer key."""
        from ledger.reports.html import html_report

        return html_report(self, round_id, as_of, baseline)

    def reproduce(self, report: StrPath) -> pl.DataFrame:
        """The figures of a saved JSON report that the ledger's raw bytes do not give, as text."""
        import logging

        import polars as pl

        from ledger.api.reproducing import reproduce

        done = reproduce(self._snapshot(), Path(report))
        for warning in done.warnings:
            logging.getLogger("roundledger").warning(warning)
        schema = dict.fromkeys(("path", "saved", "recomputed"), pl.String)
        return pl.DataFrame([figure.as_text() for figure in done.differences], schema=schema)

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

        return frame(log(self._session()))

    def export(
        self, round_id: str | None = None, *, out: StrPath, public: bool = False, as_of: AsOf = None
    ) -> pl.DataFrame:
        """Write a round's files under the folder `out`, or the whole ledger as JSONL."""
        from ledger.api import exporting, lookup

        if round_id is None:
            if public:
                raise UsageError("--public needs a round; an export of the whole ledger holds all.")
            return frame(exporting.export_ledger(self._session(as_of), Path(out)))
        session = lookup.round_session(self._snapshot(), round_id, as_of, or_retracted=True)
        return frame(exporting.export_round(session, Path(out), public))

    def export_views(self, out: StrPath, *, as_of: AsOf = None) -> None:
        """Write a DuckDB database with every view, or a script if `out` ends in `.sql`."""
        from ledger.api.exporting import export_views

        export_views(self._session(as_of), Path(out))

    def verify(
        self, *, head: str | None = None, progress: Callable[[int, int], None] | None = None
    ) -> Verification:
        """Check every commit, file and value, and that `head` is the head of some commit."""
        from ledger.store.verification import verify

        return verify(self._location, head, progress)

    def repair(self) -> list[str]:
        """Set aside a torn last commit. Returns what was done and lost, in sentences."""
        from ledger.store.repair import repair

        return repair(self._location)

    def rebuild(
        self,
        out: StrPath,
        *,
        without: str | Sequence[str] = (),
        progress: Callable[[int, int], None] | None = None,
    ) -> Rebuilt:
        """Read the stored bytes afresh into a new ledger, less the ROUND/PATH globs `without`.

        The result has the new ledger's `commit` and `head`, and the sources `left_out`.
        """
        from ledger.store.rebuilding import rebuild

        if not str(out):
            raise UsageError("--out cannot be empty.")
        patterns = [without] if isinstance(without, str) else without
        return rebuild(self._snapshot(), locate(out), patterns, progress)

    def retract(self, round_id: str, *, reason: str) -> IngestSummary:
        """Take a round out of every figure. Its events stay."""
        from ledger.api.correcting import set_retracted

        return set_retracted(self._snapshot(), round_id, True, reason or "")

    def restore(self, round_id: str, *, reason: str | None = None) -> IngestSummary:
        """Undo `retract`."""
        from ledger.api.correcting import set_retracted

        return set_retracted(self._snapshot(), round_id, False, reason)

    def exclude(
        self,
        round_id: str | None = None,
        *,
        lane_id: str | None = None,
        task_id: str | None = None,
        reason: str,
    ) -> IngestSummary:
        """Leave out a lane, a task, or one lane's task. With no round, a task in every round."""
        from ledger.api.correcting import set_excluded

        return set_excluded(self._snapshot(), round_id, lane_id, task_id, True, reason or "")

    def include(
        self,
        round_id: str | None = None,
        *,
        lane_id: str | None = None,
        task_id: str | None = None,
        reason: str | None = None,
    ) -> IngestSummary:
        """Undo the `exclude` that had the same round, lane and task."""
        from ledger.api.correcting import set_excluded

        return set_excluded(self._snapshot(), round_id, lane_id, task_id, False, reason)

    def rename_arm(
        self,
        old: str,
        new: str,
        *,
        round_id: str | None = None,
        lane_id: str | None = None,
        reason: str | None = None,
    ) -> IngestSummary:
        """Rename an arm in a round, or move one lane. With no round, an alias for every round."""
        from ledger.api.correcting import rename_arm

        return rename_arm(self._snapshot(), old, new, round_id, lane_id, reason)

    def tag(self, round_id: str, *tags: str, reason: str | None = None) -> IngestSummary:
        """Label a round."""
        from ledger.api.correcting import set_tags

        return set_tags(self._snapshot(), round_id, tags, True, reason)

    def untag(self, round_id: str, *tags: str, reason: str | None = None) -> IngestSummary:
        """Undo `tag`."""
        from ledger.api.correcting import set_tags

        return set_tags(self._snapshot(), round_id, tags, False, reason)

    def synonym(
        self, event_type: str, activity: str, *, reason: str | None = None
    ) -> IngestSummary:
        """Say which activity an event type stands for, in every round."""
        from ledger.api.correcting import add_synonym

        return add_synonym(self._snapshot(), event_type, activity, reason)

    def compact(self) -> tuple[int, int]:
        """Merge small files and delete those merged over an hour ago. Returns how many of each."""
        from ledger.store.compaction import compact, sweep

        self._snapshot()
        merged = 0
        with self._location.turn():
            while count := compact(self._snapshot(), at_least=2):
                merged += count
            return merged, sweep(self._snapshot())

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

    def _snapshot(self) -> Snapshot:
        from ledger.store.snapshot import Snapshot

        return Snapshot(self._location)

    def _session(self, as_of: AsOf = None, round_id: str | None = None) -> Session:
        from ledger.api.lookup import round_session
        from ledger.engine.session import Session

        if round_id is None:
            return Session(self._snapshot(), as_of)
        return round_session(self._snapshot(), round_id, as_of)


def frame(rows: list[Row]) -> pl.DataFrame:
    import polars as pl

    found = pl.DataFrame(rows, infer_schema_length=None)
    # A figure that is unknown on every row is still a figure.
    return found.with_columns(
        pl.col(name).cast(pl.String if name in ("arm", "note") else pl.Float64)
        for name, dtype in found.schema.items()
        if dtype == pl.Null
    )
