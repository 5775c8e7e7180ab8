"""Open a log in either form, and tell a later state of it from an earlier one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ingest.formats.inspect.archives import Archive
from ingest.formats.inspect.summaries import doubted
from ingest.parsing import object_at, objects_at, parse_object, parse_time
from ingest.source import UnusableError

Json = dict[str, Any]

HEADERS = ("header.json", "_journal/start.json")
"""A run that crashed has only the second."""


def is_archive(content: bytes) -> bool:
    return content.startswith(b"PK")


def opened(content: bytes) -> tuple[Json, Iterator[Json]]:
    """A log's header, and its samples one at a time."""
    if not is_archive(content):
        log = parse_object(content)
        return log, iter(objects_at(log, "samples"))
    archive = Archive(content)
    header = next((member(archive, name) for name in HEADERS if name in archive.members), {})
    names = sorted(name for name in archive.members if re.fullmatch(r"samples/.+\.json", name))
    return header, (doubted(member(archive, name), header) for name in names)


def member(archive: Archive, name: str) -> Json:
    content = archive.read(archive.members[name])
    try:
        return parse_object(content)
    except UnusableError as error:
        raise UnusableError(f"has a member {name} that {error}") from error


def last_change(sample: Json) -> str:
    """When it was last run, scored, edited or invalidated."""
    events = objects_at(sample, "events")
    marks = [event for event in events if event.get("event") in ("score", "score_edit")]
    marks.append(object_at(sample, "invalidation"))
    return latest([sample.get("completed_at"), *(mark.get("timestamp") for mark in marks)])


def edition_of(header: Json, changes: list[str]) -> str:
    """A retry is created later. Rescoring and editing keep that time, and add a later one."""
    created = latest([object_at(header, "eval").get("created")])
    edits = (object_at(update, "provenance") for update in objects_at(header, "log_updates"))
    ended = object_at(header, "stats").get("completed_at")
    changed = max([latest([ended, *(edit.get("timestamp") for edit in edits)]), *changes])
    return f"{created}/{changed}/{len(changes):09}"


def latest(times: Iterable[Any]) -> str:
    """In a spelling that sorts, whatever the time zone."""
    moments = filter(None, map(parse_time, times))
    return max((f"{moment:%Y%m%dT%H%M%S.%f}" for moment in moments), default="0")
