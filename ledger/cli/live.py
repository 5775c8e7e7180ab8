"""A table that stays below the messages of a running command."""

from __future__ import annotations

import shutil
import sys
import time
from threading import Lock

from ledger.cli.output import say

LOG_SECONDS = 30


class Live:
    """A terminal redraws the table. A log gets it now and then."""

    def __init__(self) -> None:
        self.is_terminal = sys.stderr.isatty()
        self._drawn = 0
        self._due = time.monotonic() + LOG_SECONDS
        self._lock = Lock()

    def tell(self, message: str) -> None:
        with self._lock:
            self.erase()
            say(message)

    def show(self, table: str) -> None:
        with self._lock:
            if self.is_terminal:
                # A line that wraps or scrolls away could not be erased.
                width, height = shutil.get_terminal_size()
                lines = [line[: width - 1] for line in table.splitlines()[: height - 1]]
                self.erase()
                print(*lines, sep="\n", file=sys.stderr)
                self._drawn = len(lines)
            elif time.monotonic() >= self._due:
                self._due = time.monotonic() + LOG_SECONDS
                print(table, file=sys.stderr)

    def erase(self) -> None:
        if self._drawn:
            print(f"\x1b[{self._drawn}F\x1b[J", end="", file=sys.stderr, flush=True)
            self._drawn = 0
