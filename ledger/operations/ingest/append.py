"""Append sources to a ledger exactly once, whoever else is writing."""

from __future__ import annotations

import random
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from deltalake.exceptions import DeltaError

from ingest.source import Source
from ledger.engine.opening import open_session
from ledger.errors import DamagedError, LedgerError
from ledger.operations.ingest.holdings import Holdings
from ledger.operations.ingest.intake import Intake
from ledger.progress import Progress, silent
from ledger.store.compaction import FILES_PER_TIER, compact, crowded_tiers
from ledger.store.location import Location, writing
from ledger.store.snapshot import Commit, RaceLostError, Snapshot, exists

if TYPE_CHECKING:
    from ledger.store.writer import Draft

ATTEMPTS = 100


@dataclass(frozen=True)
class Appended:
    last: Commit
    intake: Intake
    draft: Draft | None
    """None if there was nothing to store."""
    base: Snapshot | None
    """The ledger before, if there was one."""


def append(
    location: Location,
    sources: Sequence[Source],
    *,
    revise: bool = False,
    keep_secrets: bool = False,
    progress: Progress | None = None,
) -> Appended:
    round_ids = {each for source in sources for each in (source.round_id, source.former_round_id)}
    for attempt in range(ATTEMPTS):
        try:
            with (
                writing(location, "What it held is whole."),
                location.turn() if sources else nullcontext(),
            ):
                snapshot = Snapshot(location) if exists(location) else None
                holdings = Holdings(open_session(snapshot) if snapshot else None, round_ids)
                intake = Intake(holdings, revise, keep_secrets)
                entries = intake.entries(sources, progress or silent)
                if (first := next(entries, None)) is None:
                    if snapshot:
                        # Whoever stored it all may have been killed before flushing the commit.
                        location.sync(snapshot.log_file.name)
                    return Appended(snapshot.last if snapshot else Commit(), intake, None, snapshot)
                from ledger.store.writer import commit, start  # An idle ingest needs no Arrow.

                last, draft = commit(snapshot or start(location), chain([first], entries))
                if snapshot and crowded_tiers(snapshot.files, FILES_PER_TIER - 1):
                    # The events are safe by now, and a later append will try this again.
                    with suppress(OSError, DeltaError, DamagedError):
                        compact(Snapshot(location))
                return Appended(last, intake, draft, snapshot)
        except RaceLostError:
            time.sleep(random.uniform(0, 0.05 * min(attempt + 1, 20)))
    raise LedgerError(f"Other writers kept {location} busy. Nothing was stored; try again.")
