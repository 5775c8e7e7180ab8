"""The `roundledger` command. A command parses its arguments, calls one operation and prints."""

from __future__ import annotations

import os
import sys

from ledger.cli import auditing, comparing, correcting, ingesting, lab, reading  # noqa: F401 - these add the commands
from ledger.cli.app import app
from ledger.errors import LedgerError, UsageError


def main() -> None:
    try:
        app(prog_name="roundledger")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (LedgerError, OSError) as error:
        from ledger.cli.output import say

        for line in str(error).splitlines():
            say(line)
        sys.exit(2 if isinstance(error, UsageError) else 1)
