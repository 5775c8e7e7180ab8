"""A whole ledger as JSONL: a header, then each source's record followed by its lines."""

from __future__ import annotations

import json
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from functools import partial
from io import BytesIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock
from typing import Any
from weakref import finalize

from ingest import files, limits
from ingest.parsing import leading_objects, parse_object
from ingest.source import Given, Source, UnusableError

MARK = "roundledger_export"
VERSION = 1
CHUNK_BYTES = limits.MIB


def header(source_count: int) -> str:
    return json.dumps({MARK: VERSION, "sources": source_count}) + "\n"


def lines_of(record: Mapping[str, Any], content: bytes) -> Iterator[str]:
    yield json.dumps({"source": record}) + "\n"
    for chunk in iter(partial(BytesIO(content).readline, CHUNK_BYTES), b""):
        try:
            yield json.dumps({"text": chunk.decode()}) + "\n"
        except UnicodeDecodeError:
            yield json.dumps({"base64": b64encode(chunk).decode()}) + "\n"


class Spool:
    """Keeps the sources' bytes on disk, since a ledger may not fit in memory."""

    def __init__(self) -> None:
        self.file = TemporaryFile()  # noqa: SIM115 - lives as long as the sources do
        self.lock = Lock()
        finalize(self, self.file.close)

    def read(self, start: int, end: int) -> bytes:
        with self.lock:
            self.file.seek(start)
            return self.file.read(end - start)


def find(path: Path, head: bytes, given: Given) -> list[Source] | None:
    first = next(leading_objects(head, count=1), {})
    if MARK not in first:
        return None
    if first[MARK] != VERSION:
        raise UnusableError("was exported by a newer Roundledger; upgrade to read it")
    if given != Given():
        raise UnusableError(
            "is an exported ledger, which takes no --round, --arm, --lane or --task"
        )
    spool = Spool()
    records, starts = unpack(path, spool)
    if len(records) != first.get("sources"):
        raise UnusableError(f"is cut short: {len(records)} of {first.get('sources')} sources")
    return [
        Source(
            round_id=record.get("round_id"),
            path=str(record.get("path")),
            reader=str(record.get("reader")),
            origin=f"{path} ({record.get('round_id')}/{record.get('path')})",
            load=partial(spool.read, start, end),
            created_at=record.get("created_at"),
            exported_as=record,
        )
        for record, start, end in zip(records, starts, starts[1:], strict=False)
    ]


def unpack(path: Path, spool: Spool) -> tuple[list[dict[str, Any]], list[int]]:
    """The records, and where each one's bytes start in the spool, then where the last ends."""
    records, starts = [], []
    with files.opened(path) as file:
        file.readline()
        for line_no, line in zip(count(2), iter(partial(file.readline, limits.LINE_BYTES), b"")):
            try:
                match parse_object(line) if line.strip() else {"text": ""}:
                    case {"source": dict(record)}:
                        records.append(record)
                        starts.append(spool.file.tell())
                    case {"text": str(text)}:
                        spool.file.write(text.encode())
                    case {"base64": str(encoded)}:
                        spool.file.write(b64decode(encoded))
                    case _:
                        raise UnusableError("is not part of an export")
            except (UnusableError, ValueError) as error:
                raise UnusableError(f"line {line_no} {error}") from error
    return records, [*starts, spool.file.tell()]
