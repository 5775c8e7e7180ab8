"""Find the sources under a path, whatever their format."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ingest import files, readers
from ingest.parsing import parse_object
from ingest.readers import protocol_folder
from ingest.source import Given, Refusal, Skipped, Source, UnusableError

NO_FORMAT = "is in no format that Roundledger reads"
SURROGATE = re.compile(r"[\ud800-\udfff]")


def find(path: Path, given: Given) -> list[Source | Refusal]:
    unusable = Skipped if path.is_dir() else Refusal
    return [
        unusable(item.origin, "has a name that is not UTF-8 text")
        if isinstance(item, Source) and SURROGATE.search(f"{item.round_id}/{item.path}")
        else item
        for item in under(path, given)
    ]


def under(path: Path, given: Given) -> list[Source | Refusal]:
    if not path.exists():
        return [Refusal(str(path), "does not exist")]
    if root := protocol_folder.enclosing_round(path):
        return list(protocol_folder.sources(root, given, only=path))
    if not path.is_dir():
        return list(in_file(path, given, Refusal))
    found = list(in_folder(path, given))
    if all(isinstance(item, Skipped) for item in found):
        found.append(Refusal(str(path), "holds no round and no file in a known format"))
    return found


def in_folder(folder: Path, given: Given) -> Iterator[Source | Refusal]:
    try:
        if protocol_folder.is_round(folder):
            yield from protocol_folder.sources(folder, given)
            return
        children = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        # Loading the other readers would slow the commonest case, a folder of rounds.
        for name in (
            () if any(map(protocol_folder.is_round, children[:3])) else readers.FOLDER_FORMATS
        ):
            if (sources := readers.load(name).find_folder(folder, given)) is not None:
                yield from sources
                return
    except OSError as error:
        yield Refusal(str(error.filename), f"cannot be read ({error.strerror})")
        return
    for path in children:
        if path.is_file():
            yield from in_file(path, given, Skipped)
        elif path.is_dir() and not files.is_ledger(path) and not leads_back(path):
            yield from in_folder(path, given)


def leads_back(folder: Path) -> bool:
    return folder.is_symlink() and any(folder.samefile(parent) for parent in folder.parents)


def in_file(path: Path, given: Given, unknown: type[Refusal]) -> Iterator[Source | Refusal]:
    try:
        head = files.head(path)
        for name in readers.FILE_FORMATS:
            if (sources := readers.load(name).find(path, head, given)) is not None:
                yield from sources
                return
        yield unknown(str(path), why_unknown(files.plain_name(path), head))
    except UnusableError as error:
        yield Refusal(str(path), str(error))


def why_unknown(name: str, head: bytes) -> str:
    if not head.strip():
        return "is empty"
    if name.lower().endswith(".json") and len(head) < files.HEAD_BYTES:
        try:
            schema = parse_object(head).get("schema")
        except UnusableError as error:
            return str(error)
        return f"{NO_FORMAT}: its schema is {json.dumps(schema)}" if schema else NO_FORMAT
    if not name.lower().endswith((".jsonl", ".ndjson")):
        return NO_FORMAT
    if b"\0" in head[:100]:
        return "is not UTF-8 text; save it so"
    try:
        parse_object(head.strip().split(b"\n", 1)[0])
    except UnusableError as error:
        return f"{NO_FORMAT}: its first line {error}. JSONL has one object on each line"
    return f"{NO_FORMAT}: no line has a known event_type. `roundledger schema` lists them"
