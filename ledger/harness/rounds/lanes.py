"""Write a lane's tries into its round's folder."""

from __future__ import annotations

import json
import os
import secrets
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ingest.events import LaneFinished, TrySetAside
from ingest.fields import Event
from ingest.formats.protocol.folders import OPERATOR_ONLY, TRANSCRIPTS
from ingest.parsing import object_or_empty
from ledger.files import copy_whole, write_json, write_whole
from ledger.harness.execution.attempt import Attempt, Desk
from ledger.harness.execution.sandbox import Sandbox
from ledger.harness.execution.verdict import Run
from ledger.harness.rounds import documents
from ledger.harness.rounds.folder import Lane, RoundFolder


class LaneAttempt(Attempt):
    """What the lanes that do the tasks and the judges have in common."""

    kept_as = "transcript.log"

    def __init__(
        self, round_folder: RoundFolder, lane: Lane, hidden: Callable[[], Sequence[Path]]
    ) -> None:
        self.round, self.lane, self.hidden = round_folder, lane, hidden
        self.name, self.arm = lane.lane_id, lane.arm
        self.transcript, self.record = lane.transcript, lane.record
        self.own_logs = lane.file(TRANSCRIPTS, "")
        self.given_result = b""

    def shelf(self, kind: str) -> Path:
        return self.lane.file(f"{OPERATOR_ONLY}/{kind}", "")

    def events(self, event_type: str) -> list[dict[str, Any]]:
        lines = self.record.read_bytes().splitlines() if self.is_finished else []
        return [e for e in map(object_or_empty, lines) if e.get("event_type") == event_type]

    def ending(self) -> dict[str, Any]:
        return next(iter(self.events("lane_finished")), {})

    def recorded(self) -> tuple[str | None, str | None]:
        return self.ending().get("error"), self.ending().get("agent_command")

    def clear(self, aside: Path) -> None:
        lane = self.lane
        for path, name in ((lane.stream, "stream.jsonl"), (lane.result, "result.json")):
            if path.is_file():
                copy_whole(path, aside / name)
        opening = json.dumps(documents.assignment(self.round.plan, self.name)) + "\n"
        write_whole(lane.stream, opening.encode())
        write_json(lane.result, self.template())

    def template(self) -> dict[str, Any]:
        return documents.result_template(self.round.plan, {"lane_id": self.name, "arm": self.arm})

    @contextmanager
    def plain_desk(self, folder: Path | None, shown: str) -> Iterator[Desk]:
        """With no `folder`, it works in an empty one. `shown` is the round's file that it reads."""
        lane, root = self.lane, self.round.root
        with TemporaryDirectory("", ".run-", root, ignore_cleanup_errors=True) as own:
            folder, results = folder or Path(own, "desk"), Path(own, "results")
            folder.mkdir(parents=True, exist_ok=True)
            # Editors save by renaming, which a mounted file forbids. So it gets a whole folder.
            results.mkdir()
            self._restore_result()
            self.given_result = lane.result.read_bytes()
            (results / lane.result.name).write_bytes(self.given_result)
            lane.stream.touch()
            sees = Sandbox(
                hidden=self.hidden(),
                readable=[root / shown, lane.prompt, root / documents.PAYLOADS],
                writable=[folder, lane.stream],
                swapped={lane.result.parent: results},
            )
            desk = Desk(folder, lane.prompt, variables_of(lane), sees, Path(own))
            try:
                yield desk
            finally:
                self.take_result(desk)

    def take_result(self, desk: Desk) -> None:
        """Without isolation the agent wrote the real file, and the copy is as it was."""
        written = desk.scratch / "results" / self.lane.result.name
        if (
            written.is_file()
            and not written.is_symlink()
            and written.read_bytes() != self.given_result
        ):
            write_whole(self.lane.result, written.read_bytes())
        self._restore_result()

    def write_record(self, run: Run, error: str | None, checks: Sequence[Event] = ()) -> None:
        ending = LaneFinished(
            lane_id=self.name,
            started_at=run.process.started_at,
            agent_seconds=run.process.seconds,
            exit_code=run.process.exit_code,
            timed_out=run.process.timed_out,
            is_isolated=run.process.is_isolated,
            run_id=secrets.token_hex(6),
            error=error,
            is_over_budget=run.is_over_budget or None,
            model=run.model,
            agent_command=run.command,
            agent_version=run.version,
            notes=run.outage.words if run.outage else error and run.trouble,
        )
        self.write_events([ending, *checks])

    def write_events(self, events: Sequence[Event]) -> None:
        earlier = [TrySetAside(lane_id=self.name, **one) for one in self.earlier_tries()]
        lines = (event.model_dump_json(exclude_none=True) + "\n" for event in (*events, *earlier))
        write_whole(self.record, "".join(lines).encode())

    def _restore_result(self) -> None:
        """A deleted result scores zero, like an untouched one, and does not drop the lane."""
        if not self.lane.result.exists():
            write_json(self.lane.result, self.template())


def variables_of(lane: Lane) -> dict[str, str]:
    return {
        # The prompt tells the agent to call `roundledger`, which may not be on the caller's PATH.
        "PATH": os.pathsep.join(
            [os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts")]
        ),
        "ROUNDLEDGER_LANE": lane.lane_id,
        "ROUNDLEDGER_PROMPT": str(lane.prompt),
        "ROUNDLEDGER_RESULT": str(lane.result),
        "ROUNDLEDGER_STREAM": str(lane.stream),
    }
