"""The `roundledger` command. A command parses its arguments, calls one operation and prints."""

from __future__ import annotations

import os
import sys
from inspect import getdoc
from io import TextIOWrapper

from ledger.cli import (  # noqa: F401 - these add the commands
    agents,
    auditing,
    comparing,
    correcting,
    ingesting,
    lab,
    protocol,
    reading,
    reproducing,
    running,
    tasks,
    trusting,
    upkeep,
)
from ledger.cli.app import app
from ledger.cli.output import say
from ledger.cli.tuning import tune_process
from ledger.errors import LedgerError, UsageError


def main() -> None:
    tune_process()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    build_only_what_is_asked(sys.argv[1:])
    try:
        status = run()
        sys.stdout.flush()
    except BrokenPipeError:
        status = 0
    # Everything is closed and flushed. Unloading the libraries would add a fifth to a report.
    sys.stderr.flush()
    os._exit(status)


def run() -> int:
    try:
        app(prog_name="roundledger")
    except SystemExit as done:
        return int(done.code or 0)
    except BrokenPipeError:
        raise
    except (LedgerError, OSError) as error:
        for line in str(error).splitlines():
            say(line)
        return 2 if isinstance(error, UsageError) else 1
    return 0


def build_only_what_is_asked(arguments: list[str]) -> None:
    """Typer builds the options of every command first, which takes as long as `emit` does."""
    for command in app.registered_commands:
        command.name = command.name or getattr(command.callback, "__name__", "").replace("_", "-")
        if command.name not in arguments:
            command.help, command.callback = getdoc(command.callback), lambda: None
