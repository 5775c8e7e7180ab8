"""What a result says besides its score: the criteria that were met, and the check's notes."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath

from ingest.formats.nixbench.setups import Json
from ingest.parsing import as_text, object_at, objects_at, parse_object
from ingest.source import Piece
from ingest.unpacked import Note, Tested, noted


def tests(content: bytes, piece: Piece) -> Iterator[Tested]:
    for lane_id, result in results(content, piece):
        met = object_at(result, "criteria") or object_at(result, "score_detail", "criteria")
        for key, is_met in (("passed_criteria", True), ("failed_criteria", False)):
            met |= dict.fromkeys(map(str, result[key]), is_met) if is_list(result, key) else {}
        task_id = as_text(result.get("task_id"))
        for name, is_met in met.items():
            yield Tested(name, "passed" if is_met is True else "failed", None, lane_id, task_id)


def notes(content: bytes, piece: Piece) -> Iterator[Note]:
    for lane_id, result in results(content, piece):
        written = object_at(result, "score_detail").get("notes")
        yield from noted("check", lane_id, result.get("task_id"), written)


def results(content: bytes, piece: Piece) -> Iterator[tuple[str, Json]]:
    """Each with its lane, from a result, a run's summary or a study's."""
    document = parse_object(content)
    if PurePosixPath(piece.path).parts[0] != "studies":
        for result in objects_at(document, "tasks") or [document]:
            yield piece.labels["lane_id"], result
    for trial in objects_at(document, "attempts") + objects_at(document, "trials"):
        for result in objects_at(trial, "observations"):
            yield str(trial.get("run_id")), result


def is_list(result: Json, key: str) -> bool:
    return isinstance(result.get(key), list)
