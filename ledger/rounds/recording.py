"""Write what the harness itself saw, as plain JSONL events in a round folder."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ingest.events import LaneFinished
from ingest.fields import Event
from ledger.rounds.process import Finished


def finished(run: Finished, lane_id: str, task_id: str | None = None) -> LaneFinished:
    return LaneFinished(
        lane_id=lane_id,
        task_id=task_id,
        started_at=run.started_at,
        agent_seconds=run.seconds,
        exit_code=run.exit_code,
        timed_out=run.timed_out,
        is_isolated=run.is_isolated,
    )


def write_events(path: Path, events: Iterable[Event]) -> None:
    write_whole(path, "".join(e.model_dump_json(exclude_none=True) + "\n" for e in events).encode())


def write_whole(path: Path, content: bytes) -> None:
    """The file appears whole or not at all, so that it can mark work as done."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}")
    draft.write_bytes(content)
    draft.replace(path)
