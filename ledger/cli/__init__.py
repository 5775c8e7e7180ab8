"""The `roundledger` command. A command parses its arguments, calls `Ledger` and prints."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper

from ledger.cli.app import app
from ledger.cli.output import say
from ledger.errors import LedgerError, UsageError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments is None:
        # By default, the collector would walk an ingest's many records again and again.
        gc.set_threshold(200_000)
    status = 0
    try:
        try:
            app(arguments, prog_name="roundledger")
        except SystemExit as done:
            status = int(done.code or 0)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain of it again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (LedgerError, OSError) as error:
        for line in str(error).splitlines():
            say(line)
        return 2 if isinstance(error, UsageError) else 1
    return status
