"""Where a ledger's files are, and how they are made to last."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import LedgerError

DEFAULT = "data/ledger"
LOG = "_delta_log"

UNUSABLE_IN_PATH = re.compile(r"[\[\]|*?^\x00-\x1f]|%[0-9a-fA-F]{2}")
"""deltalake fails on these, or DuckDB takes them for a pattern."""


class Location:
    """A local folder. Names are relative to it, with forward slashes."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name = str(path)
        self.folder = Path(path).expanduser().resolve()
        self.uri = str(self.folder)
        if found := UNUSABLE_IN_PATH.search(self.uri):
            raise LedgerError(
                f"{self.uri}: a ledger's path cannot contain {found[0]!r}, which the storage "
                "library misreads. Choose another with --ledger."
            )

    def __str__(self) -> str:
        return self.name

    def uri_of(self, name: str) -> str:
        return f"{self.uri}/{name}"

    def names(self, folder: str) -> list[str]:
        path = self.folder / folder
        return sorted(entry.name for entry in path.iterdir()) if path.is_dir() else []

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def write(self, name: str, content: bytes | memoryview) -> None:
        """The file is on disk, under its name, when this returns."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        self.sync(name)

    def sync(self, name: str) -> None:
        """Flush a file, and the folders that lead to it."""
        path = self.folder / name
        for each in dict.fromkeys([path, path.parent, self.folder]):
            descriptor = os.open(each, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def remove(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for other writers on this machine.

        Commits are safe without this. It spares the loser of a race from writing everything twice.
        """
        from filelock import FileLock

        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "_lock"):
            yield


def locate(path: str | os.PathLike[str] | None) -> Location:
    return Location(path or os.environ.get("ROUNDLEDGER_PATH") or DEFAULT)


def log_name(version: int) -> str:
    return f"{LOG}/{version:020}.json"
