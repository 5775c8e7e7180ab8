"""Find Inspect's logs, in both forms.

The round is Inspect's task, the arm is the configuration, and each epoch of a log is a lane.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic_core import from_json

from ingest import files
from ingest.formats.inspect.archives import Archive, masked
from ingest.parsing import as_text, object_at, objects_at, parse_object
from ingest.source import Given, Source, UnusableError

Json = dict[str, Any]

HEADERS = ("header.json", "_journal/start.json")
"""A run that crashed has only the second."""
TRANSPORT = {"max_connections", "max_retries", "timeout", "attempt_timeout"}
"""Settings that do not change what a model answers."""
SETTINGS_WIDTH = 60


def find(path: Path, head: bytes, given: Given) -> list[Source] | None:
    suffix = Path(files.plain_name(path)).suffix.lower()
    # An exported round holds its logs under their ids, with no suffix.
    if suffix != ".eval" and not (suffix in (".json", "") and may_be_log(head)):
        return None
    content = files.read(path)
    spec = object_at(opened(content)[0], "eval")
    if not {"task", "model"} <= spec.keys():
        if suffix != ".eval":
            return None
        raise UnusableError("is not an Inspect log: its header names no task and model")
    # A retry keeps the task_id and copies the finished samples, so it revises the first log.
    log_id = as_text(spec.get("task_id") or spec.get("eval_id")) or digest(content)
    arm = given.arm or arm_of(spec)
    labels = {
        "arm": arm,
        "design": given.design or "independent",
        "lane_id": given.lane_id or f"{arm}-{log_id[:8]}",
    }
    return [
        Source(
            given.round_id or str(spec["task"]).replace("/", "-"),
            f"inspect/{quote(log_id, safe='')}",
            "inspect",
            str(path),
            partial(files.read, path),
            labels=labels,
            mask=masked if is_archive(content) else None,
        )
    ]


def may_be_log(head: bytes) -> bool:
    if is_archive(head):
        return any(name.encode() in head for name in HEADERS)
    return all(key in head for key in (b'"eval"', b'"task"', b'"model"', b'"dataset"'))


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
    return header, (member(archive, name) for name in names)


def member(archive: Archive, name: str) -> Json:
    content = archive.read(archive.members[name])
    # This parser takes a third less time. The usual one forgives more, and explains the rest.
    with suppress(ValueError):
        if isinstance(document := from_json(content), dict):
            return document
    try:
        return parse_object(content)
    except UnusableError as error:
        raise UnusableError(f"has a member {name} that {error}") from error


def arm_of(spec: Json) -> str:
    """The arm that the author named, else the model and whatever else the run was given."""
    if named := as_text(object_at(spec, "metadata").get("arm")):
        return named
    settings = {
        "solver": spec.get("solver"),
        **object_at(spec, "task_args_passed" if "task_args_passed" in spec else "task_args"),
        **object_at(spec, "solver_args_passed" if "solver_args_passed" in spec else "solver_args"),
        **object_at(spec, "model_generate_config"),
    }
    listed = ",".join(
        f"{key}={as_text(value) or ''}"
        for key, value in sorted(settings.items())
        if value is not None and key not in TRANSPORT
    )
    return f"{spec['model']}+{shortened(listed)}" if listed else str(spec["model"])


def shortened(settings: str) -> str:
    """Labels are stored as they are, so one that would show a credential is a digest too."""
    from ingest.masking import mask

    text = settings.encode()
    return digest(text) if len(text) > SETTINGS_WIDTH or mask(text)[1] else settings


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]
