"""Recompute a saved report from the bytes in the ledger, trusting nothing that was read before."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from ingest import files
from ingest.formats.protocol.folders import schema_id
from ingest.source import UnusableError
from ledger.engine.opening import open_session
from ledger.engine.session import Session
from ledger.errors import LedgerError, NotFoundError, UsageError
from ledger.operations import replay
from ledger.reports.data import plain
from ledger.reports.overview import Report
from ledger.reports.reproduction import ABSENT, Reproduction, figures
from ledger.stats.selection import Filters, Selection
from ledger.store.location import Folder
from ledger.store.snapshot import Snapshot
from ledger.store.writer import commit, start

REMEDY = "`roundledger report --format json` writes one that can be reproduced."


def reproduce(snapshot: Snapshot, path: Path) -> Reproduction:
    saved = read_report(path)
    round_id = saved["round_id"] if isinstance(saved, dict) else None
    filters = cited_filters(saved, path)
    as_of, warnings = cited_head(saved), []
    try:
        snapshot.at(as_of)
    except NotFoundError:
        warnings.append(
            f"{path} cites the head {as_of}, which this ledger does not have. "
            "Its latest commit is used instead."
        )
        as_of = None
    held = open_session(snapshot, as_of, round_id)
    with read_afresh(held) as fresh:
        compared = list(figures(saved, plain(Report(fresh, round_id, filters).document())))
    if all(figure.saved == ABSENT for figure in compared):
        raise LedgerError(f"{path} holds no figures. {REMEDY}")
    return Reproduction(held.commit, compared, warnings)


def read_report(path: Path) -> Any:
    try:
        saved = json.loads(files.read_document(path))
    except UnusableError as error:
        raise LedgerError(f"{path} {error}.") from error
    except (ValueError, RecursionError) as error:
        raise LedgerError(f"{path} is not JSON ({error}). {REMEDY}") from error
    match saved:
        case {"round_id": str(round_id)} if round_id:
            if saved.get("schema") in (None, schema_id("report")):
                return saved
        case [_, *_] if all(isinstance(r, dict) and r.keys() >= {"round_id", "arm"} for r in saved):
            return saved
    raise LedgerError(f"{path} is not a report, and holds no figures of one. {REMEDY}")


def cited_head(saved: Any) -> str | None:
    match saved:
        case {"ledger": {"head": str(head)}} | [{"ledger_head": str(head)}, *_]:
            return head
    return None


def cited_filters(saved: Any, path: Path) -> Filters:
    stated = (saved if isinstance(saved, dict) else saved[0]).get("filters", {})
    refusal = LedgerError(f"{path} has filters that `report` does not take. {REMEDY}")
    if not isinstance(stated, dict):
        raise refusal
    for value in stated.values():
        if not all(isinstance(v, str) for v in (value if isinstance(value, list) else [value])):
            raise refusal
    try:
        Selection(**stated)
    except (TypeError, UsageError) as error:
        raise refusal from error
    return cast(Filters, stated)


@contextmanager
def read_afresh(held: Session) -> Iterator[Session]:
    """What a session sees, put through today's readers into a ledger that is then thrown away."""
    with TemporaryDirectory() as scratch:
        location = Folder(Path(scratch) / "ledger")
        with location.turn():
            commit(start(location), replay.contents(held, replay.entries(held)))
        yield open_session(Snapshot(location))
