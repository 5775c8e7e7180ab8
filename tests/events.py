"""Build lines of plain JSONL, and put them in a ledger."""

import json
from pathlib import Path
from uuid import uuid4


def event(event_type, round_id="r1", **fields):
    return {"event_type": event_type, "round_id": round_id, **fields}


def assigned(lane_id, arm, **fields):
    return event("lane_assigned", lane_id=lane_id, arm=arm, **fields)


def reported(lane_id, task_id, **fields):
    return event("task_result", lane_id=lane_id, task_id=task_id, **fields)


def judged(lane_id, task_id, **fields):
    return event("adjudication", lane_id=lane_id, task_id=task_id, **fields)


def checked(lane_id, task_id, **fields):
    return event("check_result", lane_id=lane_id, task_id=task_id, **fields)


def jsonl(events):
    return "".join(json.dumps(each) + "\n" for each in events)


def record(ledger, *events, problems=0):
    """Ingest these events as a file of their own, and expect that many problems."""
    path = Path(ledger.path).parent / f"{uuid4().hex}.jsonl"
    path.write_text(jsonl(events))
    summary = ledger.ingest(path)
    assert len(summary.problems) == problems, summary.problems
    return summary
