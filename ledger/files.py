"""Files outside the ledger. Each appears whole or not at all, so that it can mark work as done."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ingest import files
from ingest.parsing import parse_object
from ingest.source import UnusableError
from ledger.errors import LedgerError, UsageError


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """A path to write to, which becomes `out` only if all goes well."""
    if out.is_dir():
        raise UsageError(f"{out} is a folder, so nothing was written. Name a file.")
    out.parent.mkdir(parents=True, exist_ok=True)
    draft = out.with_name(f".draft-{out.name}")
    draft.unlink(missing_ok=True)
    try:
        yield draft
        if out.is_file():
            shutil.copymode(out, draft)
        draft.replace(out)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def write_json(path: Path, value: Any, *, sort_keys: bool = False) -> None:
    write_whole(path, json_bytes(value, sort_keys))


def json_bytes(value: Any, sort_keys: bool = False) -> bytes:
    text = json.dumps(value, indent=2, ensure_ascii=False, sort_keys=sort_keys)
    return text.encode(errors="backslashreplace") + b"\n"


def read_json(path: Path) -> dict[str, Any]:
    try:
        return parse_object(files.read_document(path))
    except UnusableError as error:
        raise LedgerError(f"{path}: {error}.") from error


def require_outside(out: Path, ledger_path: str) -> None:
    if out.parts[:1] == ("s3:",):
        raise UsageError("--out must be on this machine. `roundledger copy` writes to a bucket.")
    if str(out) != "-" and out.resolve().is_relative_to(Path(ledger_path).expanduser().resolve()):
        raise UsageError(f"{out} is inside the ledger at {ledger_path}. Choose another --out.")
