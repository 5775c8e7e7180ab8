"""Pick the bytes of an arriving file that are to be stored, within the limits."""

from __future__ import annotations

from pydantic import TypeAdapter, ValidationError

from ingest import lines
from ingest.formats import FORMATS
from ingest.source import Source, UnusableError
from ledger.operations.ingest.arrivals import Arrived, Decision
from ledger.operations.ingest.holdings import Holdings
from ledger.store.chain import Entry

Runs = list[list[int]]
ENTRY = TypeAdapter(Entry)


def new_lines(
    file: Arrived, decision: Decision, holdings: Holdings
) -> tuple[bytes, Runs | None, int]:
    """The bytes to store, their line numbers, and how many lines were repeats of a held id."""
    source, content = file.source, file.content
    if not source.is_stream:
        lines.check_document(content)
        return content, None, 0

    count = lines.check_stream(content)
    start = decision.held.current.size if decision.held and decision.status == "grown" else 0
    skipped = content.count(b"\n", 0, start)
    if source.line_numbers is None or source.event_ids is None:
        return content[start:], [[skipped + 1, count]] if count > skipped else [], 0

    owners = holdings.owners_of_ids(source.round_id)
    if decision.held and decision.status != "grown":
        for superseded in [key for key, path in owners.items() if path == decision.path]:
            del owners[superseded]
    kept, numbers = [], []
    for index, line in enumerate(lines.split(content[start:]).to_pylist(), start=skipped):
        event_id = source.event_ids[index] if line.strip() else None
        if event_id not in owners:
            kept.append(line)
            numbers.append(source.line_numbers[index])
            if event_id:
                owners[event_id] = decision.path
    return b"".join(kept), lines.runs_of(numbers), count - skipped - len(kept)


def recorded_entry(source: Source) -> Entry:
    try:
        return ENTRY.validate_python(source.exported_as)
    except ValidationError as error:
        raise UnusableError(f"has a damaged record ({error.errors()[0]['msg']})") from error


def require_as_exported(file: Arrived, entry: Entry) -> None:
    if not (entry.reader in FORMATS and FORMATS[entry.reader].can_read):
        raise UnusableError(f"needs the reader {entry.reader}, which this release lacks")
    counted = sum(run[-1] - run[0] + 1 for run in entry.line_runs or () if run)
    is_numbered = entry.line_runs is None or counted == lines.check_stream(file.content)
    if entry.stored_digest != file.digest or not is_numbered:
        raise UnusableError("was changed or cut short after it was exported")
