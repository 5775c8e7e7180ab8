"""Keep two commands from running the same attempts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ledger.errors import UsageError


@contextmanager
def alone(lock_file: Path, what: object) -> Iterator[None]:
    try:
        lock = FileLock(lock_file, timeout=0).acquire()
    except Timeout as error:
        raise UsageError(f"{what} is running already. `roundledger status` shows it.") from error
    with lock:
        yield
