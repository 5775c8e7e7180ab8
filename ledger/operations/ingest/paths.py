"""Find the sources under some paths, append them, and account for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from ingest import discovery, files
from ingest.formats import traits_of
from ingest.formats.protocol.folders import OTHER_SCHEMA
from ingest.source import Given, Refusal, Skipped, Source
from ledger.engine.opening import RETRACTIONS, open_session
from ledger.errors import UsageError
from ledger.operations.ingest.append import Appended, append
from ledger.progress import Progress
from ledger.reports.ingest_summary import IngestSummary
from ledger.store.chain import sha256
from ledger.store.location import Location
from ledger.store.snapshot import Snapshot

STATUSES = ("new", "grown", "revised", "unchanged", "stale", "refused", "unusable")
PLAIN_STATUS = {"completed": "grown", "reverted": "revised"}


def ingest(
    location: Location,
    paths: Sequence[str | PathLike[str]],
    given: Given,
    revise: bool = False,
    keep_secrets: bool = False,
    progress: Progress | None = None,
) -> IngestSummary:
    require_names(given)
    with TemporaryDirectory() as scratch:
        found = [
            item
            for path in paths
            for item in (
                piped(Path(scratch), given) if path == "-" else discovery.find(Path(path), given)
            )
        ]
        sources = [item for item in found if isinstance(item, Source)]
        done = append(
            location, sources, revise=revise, keep_secrets=keep_secrets, progress=progress
        )
    return account_for(done, found, location)


def require_names(given: Given) -> None:
    names = (given.round_id, given.arm, given.lane_id, given.task_id, given.score)
    if any(value is not None and not value.strip() for value in names):
        raise UsageError("--round, --arm, --lane, --task and --score cannot be empty.")
    if given.arm_from not in (None, "folder"):
        raise UsageError("--arm-from takes only `folder`.")
    if given.arm_from and given.arm:
        raise UsageError("Give --arm or --arm-from, not both.")
    if given.max_score is not None and not 0 < given.max_score <= 1e15:
        raise UsageError("--max-score must be a number above 0.")


def account_for(
    done: Appended, found: Sequence[Source | Refusal], location: Location
) -> IngestSummary:
    summary = summarise(done, [item for item in found if isinstance(item, Refusal)])
    if done.draft:
        note_unusable(summary, done, location)
    if done.base and done.base.last.commit_no:
        summary.warnings.extend(retraction_warnings(done.base, summary.rounds))
    return summary


def piped(scratch: Path, given: Given) -> Iterator[Source | Refusal]:
    """A batch has no name, so it is known by its digest."""
    for item in discovery.find(files.spool_standard_input(scratch), given):
        item = replace(item, origin="standard input")
        if isinstance(item, Source) and item.is_loose:
            item = replace(item, path=f"stdin-{sha256(item.load())[:12]}.jsonl")
        yield item


def summarise(done: Appended, passed_over: Sequence[Refusal] = ()) -> IngestSummary:
    intake, draft = done.intake, done.draft
    refusals = [item for item in passed_over if not isinstance(item, Skipped)] + intake.refusals
    rows = [(s.round_id, path, PLAIN_STATUS.get(status, status)) for s, path, status in intake.seen]
    rows += [(None, refusal.origin, "refused") for refusal in refusals]
    counts = Counter(status for _, _, status in rows)

    problems = [f"{refusal}. It was not stored." for refusal in refusals]
    warnings = [f"{item}; skipped." for item in passed_over if isinstance(item, Skipped)]
    warnings += [
        f"{source.origin}: is an earlier state of a file that the ledger holds, so it was left "
        "out. --revise makes it the current one."
        for source, _, status in intake.seen
        if status == "stale"
    ]
    warnings += dict.fromkeys(f"{s.origin}: {note}." for s, _, _ in intake.seen for note in s.notes)
    if intake.repeated_ids:
        warnings.append(f"Left out {intake.repeated_ids} events whose ids the ledger holds.")
    if draft:
        for position, line_no, cause in sorted(draft.problems):
            problems.append(f"{intake.origins[position]}, line {line_no}: {cause}.")
        if unlisted := draft.problem_count - len(draft.problems):
            problems.append(f"And {unlisted:,} more, which the view `problems` lists.")
    return IngestSummary(
        appended=draft.appended if draft else 0,
        commit=done.last.commit_no,
        head=done.last.head,
        problems=problems,
        warnings=warnings,
        rounds=sorted({round_id for round_id, _, _ in rows if round_id}),
        counts={status: counts[status] for status in STATUSES},
        not_understood=draft.problem_count if draft else 0,
        masked=sum(entry.masked for entry in draft.entries) if draft else 0,
        created=done.base is None and draft is not None,
        _files=rows,
    )


def note_unusable(summary: IngestSummary, done: Appended, location: Location) -> None:
    """Count the stored files that cost a result.

    A stray line in a lane's stream costs none, and sibling protocols keep files of their own
    among the results.
    """
    stored = {
        (source.round_id, path): source
        for source, path, status in done.intake.seen
        if status not in ("unchanged", "stale") and not traits_of(source.reader).is_lane_stream
    }
    problems = done.draft.problems if done.draft else []
    unusable = {
        done.intake.origins[position]
        for position, _, cause in problems
        if not cause.endswith(OTHER_SCHEMA)
    }
    unusable &= {source.origin for source in stored.values()}
    if rounds := {round_id for round_id, _ in stored if round_id}:
        only = min(rounds) if len(rounds) == 1 else None
        session = open_session(Snapshot(location), round_id=only, or_retracted=True)
        query = "select round_id, source_path, line_no, problem from result_problems order by seq"
        for round_id, path, line_no, cause in session.tuples(query):
            if source := stored.get((round_id, path)):
                unusable.add(source.origin)
                remedy = "Correct it and ingest again"
                summary.problems.append(f"{source.origin}, line {line_no}: {cause}. {remedy}.")
    summary.counts["unusable"] = len(unusable)


def retraction_warnings(snapshot: Snapshot, round_ids: Sequence[str]) -> Iterator[str]:
    for round_id in open_session(snapshot).values("round_id", RETRACTIONS):
        if round_id in round_ids:
            yield f"Round {round_id} is retracted and counts nowhere until you `restore` it."
