"""A lane that judges the others, from a blind packet and read-only copies of their work."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from ingest.files import first_look
from ingest.formats.protocol.folders import JUDGE_INPUT
from ingest.parsing import objects_at
from ledger.harness.execution.attempt import INTERRUPTED, Desk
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
        has_judged = bool(self._judged())
        self.write_record(run, run.error(has_judged) or (None if has_judged else NO_VERDICT))

    @property
    def omission(self) -> str | None:
        """The verdicts that it did give still count."""
        asked = objects_at(first_look(self.round.root / JUDGE_INPUT), "adjudication_templates")
        given = len(self._judged())
        is_short = self.is_finished and given < len(asked)
        return f"it gave {given} of {len(asked)} verdicts" if is_short else None

    @property
    def is_lacking(self) -> bool:
        return bool(self.error or self.omission)

    @property
    def hold_up(self) -> str | None:
        omitted = self.omission and f"{self.name} ({self.omission}; see {self.lane.result})"
        return super().hold_up or omitted

    @property
    def why_unfinished(self) -> str:
        return NO_VERDICT if self.is_finished else INTERRUPTED

    def _judged(self) -> set[tuple[str, str]]:
        return {
            (str(verdict.get("primary_lane_id")), str(verdict.get("task_id")))
            for verdict in objects_at(first_look(self.lane.result), "adjudications")
            if verdict.get("adjudicated_final_state")
            or verdict.get("comparability_class") == "excluded"
        }

    def is_stale(self, lanes: Sequence[LaneAttempt]) -> bool:
        """A lane has run since it read them."""
        if not self.is_finished:
            return False
        return any(began(lane) > began(self) for lane in lanes if lane.is_finished)


def began(lane: LaneAttempt) -> datetime:
    return datetime.fromisoformat(lane.ending()["started_at"])
