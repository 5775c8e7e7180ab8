"""Recognise an agent's own log by its content, whatever its name, and give it a lane."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import tee
from pathlib import Path
from urllib.parse import quote

from ingest import files
from ingest.agent_logs import Header
from ingest.formats import FORMATS
from ingest.parsing import leading_objects
from ingest.source import Given, Piece, Source, UnusableError
from ingest.validation import Reading

DEFAULT_ROUND = "transcripts"
NOT_UTF_8 = "is a transcript, but not UTF-8 text; save it so"
LEADING_LINES = 2000
"""Captured stderr, hooks and summaries can all come before the first telling line."""


def find(path: Path, head: bytes, given: Given) -> list[Source] | None:
    """A transcript that comes by itself."""
    if is_utf_16(head):
        raise UnusableError(NOT_UTF_8)
    if (header := header_of(head)) is None:
        return None
    name = files.plain_name(path)
    lane_id = given.lane_id or header.session_id or Path(name).stem
    labels = given.labels() | {"lane_id": lane_id}
    if not header.is_subagent:
        # A sub-agent may run on another model, which must not move the lane to another arm.
        labels["default_arm"] = header.model or header.agent
    folders = [quote(part, safe="") for part in (lane_id, given.task_id) if part]
    found = stream(
        path, header, given.round_id or DEFAULT_ROUND, "/".join([*folders, name]), labels
    )
    return [replace(found, is_loose=True, lanes=[lane_id], session_id=header.session_id)]


def source(path: Path, round_id: str, place: str, labels: dict[str, str]) -> Source | None:
    """The file as a transcript of the lane in `labels`, or None if it is no transcript."""
    try:
        head = files.head(path)
    except UnusableError:
        return None
    if header := header_of(head):
        return stream(path, header, round_id, place, labels)
    if is_utf_16(head):
        load = partial(files.read_document, path)
        return Source(round_id, place, "transcripts", str(path), load, labels=labels)
    return None


def is_utf_16(head: bytes) -> bool:
    """A transcript as PowerShell's `>` writes one. Its keys are ASCII, with a zero between."""
    is_wide = b"\0" in head[:4]
    return is_wide and header_of(head.replace(b"\0", b"").lstrip(b"\xff\xfe")) is not None


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    """Only a transcript that no other reader can read comes here."""
    raise UnusableError(NOT_UTF_8)


def header_of(head: bytes) -> Header | None:
    modules = [each.module for each in FORMATS.values() if each.is_transcript]
    copies = tee(leading_objects(head, LEADING_LINES), len(modules))
    headers = (module.header(lines) for module, lines in zip(modules, copies, strict=True))
    return next(filter(None, headers), None)


def stream(path: Path, header: Header, round_id: str, place: str, labels: dict[str, str]) -> Source:
    return Source(
        round_id,
        place,
        header.reader,
        str(path),
        partial(files.read, path),
        is_stream=True,
        labels={**labels, **header.labels},
    )
