"""Recompute a saved report from the bytes in the ledger, trusting nothing that was read before."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ingest import files
from ingest.readers.protocol_folder import schema_id
from ingest.source import UnusableError
from ledger.api.lookup import round_session
from ledger.engine.duck import DuckSession
from ledger.engine.session import Session
from ledger.errors import LedgerError, NotFoundError
from ledger.reports.data import plain
from ledger.reports.figures import ABSENT, Figure, figures
from ledger.reports.overview import overview_query
from ledger.reports.protocol import round_report
from ledger.store import replay
from ledger.store.append import commit, start
from ledger.store.location import locate
from ledger.store.snapshot import Commit, Snapshot

REMEDY = "`roundledger report --format json` writes one that can be reproduced."


@dataclass(frozen=True)
class Reproduction:
    commit: Commit
    """The state of the ledger whose bytes were read."""
    compared: int
    differences: list[Figure]
    warnings: list[str]


def reproduce(snapshot: Snapshot, path: Path) -> Reproduction:
    saved = read_report(path)
    round_id = saved["round_id"] if isinstance(saved, dict) else None
    as_of, warnings = cited_head(saved), []
    try:
        snapshot.at(as_of)
    except NotFoundError:
        warnings.append(
            f"{path} cites the head {as_of}, which this ledger does not have. "
            "Its latest commit is used instead."
        )
        as_of = None
    held = round_session(snapshot, round_id, as_of) if round_id else DuckSession(snapshot, as_of)
    with read_afresh(held) as fresh:
        report = round_report(fresh, round_id) if round_id else fresh.rows(overview_query(fresh))

    compared = list(figures(saved, plain(report)))
    if all(figure.saved == ABSENT for figure in compared):
        raise LedgerError(f"{path} holds no figures. {REMEDY}")
    differences = [figure for figure in compared if figure.differs]
    return Reproduction(held.commit, len(compared), differences, warnings)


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


@contextmanager
def read_afresh(held: Session) -> Iterator[Session]:
    """What a session sees, put through today's readers into a ledger that is then thrown away."""
    with TemporaryDirectory() as scratch:
        location = locate(Path(scratch) / "ledger")
        with location.turn():
            commit(start(location), replay.contents(held, replay.entries(held)))
        yield DuckSession(Snapshot(location))
