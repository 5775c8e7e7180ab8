"""Recognise an agent's own log by its content, whatever its name, and give it a lane."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

from ingest import files
from ingest.agent_logs import Header
from ingest.formats import FORMATS
from ingest.parsing import leading_objects
from ingest.source import Given, Source, UnusableError

DEFAULT_ROUND = "transcripts"
LEADING_LINES = 2000
"""Captured stderr, hooks and summaries can all come before the first telling line."""


def find(path: Path, head: bytes, given: Given) -> list[Source] | None:
    """A transcript that comes by itself."""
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
    return [replace(found, is_loose=True, lanes=[lane_id])]


def source(path: Path, round_id: str, place: str, labels: dict[str, str]) -> Source | None:
    """The file as a transcript of the lane in `labels`, or None if it is no transcript."""
    try:
        header = header_of(files.head(path))
    except UnusableError:
        return None
    return stream(path, header, round_id, place, labels) if header else None


def header_of(head: bytes) -> Header | None:
    lines = list(leading_objects(head, LEADING_LINES))
    headers = (each.module.header(lines) for each in FORMATS.values() if each.is_transcript)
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
