"""A lane that judges the others, from a blind packet and read-only copies of their work."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from ingest.files import first_look
from ingest.formats.protocol.folders import JUDGE_INPUT
from ingest.parsing import objects_at
from ledger.harness.execution.attempt import Desk
from ledger.harness.execution.verdict import Run
from ledger.harness.rounds import judge_desk
from ledger.harness.rounds.lanes import LaneAttempt

NO_VERDICT = "no-verdict"
STALE = "stale-verdict"


class Judge(LaneAttempt):
    @contextmanager
    def desk(self) -> Iterator[Desk]:
        with self.plain_desk(None, JUDGE_INPUT) as desk:
            (checkouts := desk.folder / "checkouts").mkdir()
            judge_desk.lay_out(self.round.root, checkouts)
            yield replace(desk, sees=replace(desk.sees, readable=[*desk.sees.readable, checkouts]))

    def conclude(self, desk: Desk, run: Run) -> None:
        self.take_result(desk)
        verdicts = objects_at(first_look(self.lane.result), "adjudications")
        has_judged = any(verdict.get("adjudicated_final_state") for verdict in verdicts)
        self.write_record(run, run.error(has_judged) or (None if has_judged else NO_VERDICT))

    def is_stale(self, lanes: Sequence[LaneAttempt]) -> bool:
        """A lane has run since it read them."""
        if not self.is_finished:
            return False
        return any(began(lane) > began(self) for lane in lanes if lane.is_finished)


def began(lane: LaneAttempt) -> datetime:
    return datetime.fromisoformat(lane.ending()["started_at"])
