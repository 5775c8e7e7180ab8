"""The `roundledger` command. A command parses its arguments, calls one operation and prints."""

from __future__ import annotations

import gc
import os
import sys

from ledger.cli import (  # noqa: F401 - these add the commands
    auditing,
    comparing,
    correcting,
    ingesting,
    lab,
    reading,
    reproducing,
    trusting,
    upkeep,
)
from ledger.cli.app import app
from ledger.errors import LedgerError, UsageError


def main() -> None:
    # A command makes many small objects and hardly any cycles, so collecting often is a waste.
    gc.set_threshold(200_000, 50, 50)
    # Threads that hash, scan and compress should not wait long for one that reads documents.
    sys.setswitchinterval(0.0002)
    try:
        app(prog_name="roundledger")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (LedgerError, OSError) as error:
        from ledger.cli.output import say

        for line in str(error).splitlines():
            say(line)
        sys.exit(2 if isinstance(error, UsageError) else 1)
