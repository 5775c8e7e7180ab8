"""Read the documents of a protocol round. Files that hold no facts are only kept."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath

from ingest.findings import listed
from ingest.formats.protocol import bug_hunts, lane_results, loose_files, plans
from ingest.formats.protocol.folders import (
    HUNT_RESULT,
    OPERATOR_ONLY,
    OTHER_SCHEMA,
    RESULTS,
    ROUND_FILE,
    hunt_schema_id,
    schema_id,
)
from ingest.parsing import as_text, object_at, object_or_empty, objects_at, parse_object
from ingest.records import Document
from ingest.source import Piece
from ingest.unpacked import Note, noted
from ingest.validation import Problem, Reading, shown

find = loose_files.find

PLAN_READERS = {
    ROUND_FILE: plans.read_round,
    "lane-workspaces.json": plans.read_workspaces,
    f"{OPERATOR_ONLY}/answer-key.json": plans.read_answer_key,
    f"{OPERATOR_ONLY}/fixture-lock.json": plans.read_fixture_lock,
    f"{OPERATOR_ONLY}/blind-map.json": plans.read_blind_map,
}
WITH_KEY = ("answer-key", "judge-input", "blind-map", "bug-hunt-report")
"""The kinds of document that tell something of the key. A hunt's report names the seeded bugs."""
HUNT_READERS = {
    hunt_schema_id("round"): bug_hunts.read_round,
    hunt_schema_id("answer-key"): bug_hunts.read_answer_key,
}


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    path = PurePosixPath(piece.path)
    is_result = path.parent == PurePosixPath(RESULTS) and path.suffix == ".json"
    if is_result or piece.path in PLAN_READERS:
        document = parse_object(content)
    else:
        document = object_or_empty(content) if path.suffix == ".json" else {}

    schema = as_text(document.get("schema"))
    holds_key = any(kind in (schema or "") for kind in WITH_KEY)
    yield 1, Document(event_schema=schema, is_operator_only=holds_key or None)

    if piece.path in PLAN_READERS:
        yield from HUNT_READERS.get(schema or "", PLAN_READERS[piece.path])(document, content)
    elif is_result and schema == schema_id("lane-result"):
        yield from lane_results.read_result(document, content, path.stem)
    elif is_result and schema == HUNT_RESULT and not piece.labels.get("is_foreign"):
        yield from bug_hunts.read_result(document, path.stem)
    elif is_result:
        yield 1, Problem(f"has the schema {shown(schema)}, {OTHER_SCHEMA}")


def notes(content: bytes, piece: Piece) -> Iterator[Note]:
    document = parse_object(content)
    for entry in objects_at(document, "task_matrix"):
        task = object_at(entry, "task") or entry
        yield from noted("task", None, task.get("task_id"), task.get("title"), task.get("prompt"))
    lane_id = document.get("lane_id") or PurePosixPath(piece.path).stem
    for own in objects_at(document, "task_results"):
        texts = own.get("notes"), listed(own.get("findings")), own.get("patch_summary")
        yield from noted("self", lane_id, own.get("task_id"), *texts, own.get("evidence"))
    if document.get("schema") == HUNT_RESULT:
        findings = listed(document.get("findings"))
        yield from noted("self", lane_id, bug_hunts.TASK, document.get("notes"), findings)
    for verdict in objects_at(document, "adjudications"):
        written = map(verdict.get, ("notes", "evidence"))
        yield from noted("judge", verdict.get("primary_lane_id"), verdict.get("task_id"), *written)
