"""Put what an ingest stored in its user's terms: attempts, arms and tasks."""

from __future__ import annotations

from dataclasses import replace

from ingest.formats import traits_of
from ledger.engine.opening import open_session
from ledger.engine.session import Session
from ledger.operations.ingest import doubts, totals
from ledger.operations.ingest.changes import Changes
from ledger.operations.ingest.intake import Intake
from ledger.reports.ingest_summary import IngestSummary


def with_attempts(summary: IngestSummary, intake: Intake, after: Session) -> IngestSummary:
    stored, earlier = intake.stored, after.commit.commit_no - 1
    # A lane's stream that only grew changes no result, and `--watch` meets little else.
    if not intake.replaced_by and all(traits_of(s.reader).is_lane_stream for s in stored.values()):
        return summary
    before = open_session(after.engine.snapshot, earlier) if earlier else None
    changes = Changes(before, after, intake, stored | intake.replaced_by)
    cells: dict[tuple[str | None, ...], str | None] = {
        (each.round_id, each.lane_id, each.task_id): each.arm
        for each in changes.arrived
        if each.arm != "adjudication"
    }
    for source in stored.values():
        if traits_of(source.reader).is_transcript and not source.run and source.is_loose:
            place = (source.round_id, source.labels["lane_id"], source.labels.get("task_id"))
            cells.setdefault(place, source.labels.get("arm") or source.labels.get("default_arm"))
    checked = {source.totals for source in stored.values()} - {None}
    stated = {
        (source.round_id, path): source.totals
        for source, path, status in intake.seen
        if source.totals and source.totals in checked and status != "stale"
    }
    if changes.arrived:
        summary.warnings.extend(totals.differences(after, stated) if stated else ())
        summary.warnings.extend([*doubts.copies(changes), *doubts.overlaps(changes)])
        summary.warnings.extend(doubts.near_namesakes(changes))
    return replace(
        summary,
        attempt_count=len(cells),
        arms=sorted({arm for arm in cells.values() if arm}),
        task_count=len({task_id for _, _, task_id in cells if task_id}),
        changes=[*changes.replacements(), *changes.moves(), *doubts.new_names(before, after)],
    )
