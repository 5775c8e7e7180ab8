"""A round's export holds its files, and beside them the labels that they cannot give themselves."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ingest import files
from ingest.formats import FORMATS
from ingest.parsing import parse_object
from ingest.source import Given, Source, UnusableError
from ingest.validation import strictly


class Labelled(BaseModel):
    path: str
    reader: str
    digest: str
    is_stream: bool
    labels: dict[str, Any]
    lanes: list[str] | None


class Labels(BaseModel):
    round_id: str
    sources: list[Labelled]


def labels_file(round_id: str, sources: Iterable[Mapping[str, Any]]) -> bytes:
    return json.dumps({"round_id": round_id, "sources": list(sources)}, indent=1).encode()


def labelled_sources(labels: Path, given: Given) -> Iterator[Source]:
    """Those that are as they were exported. A flag other than `--round` sets the labels aside."""
    if given != Given(given.round_id):
        return
    listed = strictly(Labels, parse_object(files.read_document(labels)))
    folder = labels.parent
    present = {path.relative_to(folder).as_posix(): path for path in files.walk(folder)}
    for each in listed.sources:
        if each.reader not in FORMATS or not FORMATS[each.reader].can_read:
            raise UnusableError(f"needs the reader {each.reader}, which this release lacks")
        path = present.get(each.path)
        if path and sha256(files.read(path)).hexdigest() == each.digest:
            masker = getattr(FORMATS[each.reader].module, "masker", None)
            yield Source(
                given.round_id or listed.round_id,
                each.path,
                each.reader,
                str(path),
                partial(files.read, path),
                is_stream=each.is_stream,
                labels=each.labels,
                is_loose=each.lanes is not None,
                lanes=each.lanes or (),
                mask=masker(each.labels) if masker else None,
            )
