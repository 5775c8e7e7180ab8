"""The application, and the options that its commands share."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option, Typer

from ledger.version import VERSION

app = Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

LedgerPath = Annotated[
    str | None,
    Option("--ledger", metavar="PATH", help="The ledger; else ROUNDLEDGER_PATH, else data/ledger."),
]
AsOf = Annotated[
    str | None, Option(metavar="COMMIT", help="Go back to a commit, by its number or its head.")
]
Out = Annotated[
    Path | None,
    Option("--out", "--output", "-o", metavar="FILE", help="Write here, not to the terminal."),
]
Round = Annotated[str, Argument(metavar="ROUND", help="A round's id.")]
AnyRound = Annotated[
    str | None, Argument(metavar="[ROUND]", help="A round's id; else every round.")
]
Format = Annotated[
    Literal["table", "json", "markdown", "csv"], Option("--format", help="The form of the output.")
]
BriefFormat = Annotated[
    Literal["table", "json"], Option("--format", help="The form of the output.")
]


def print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"roundledger {VERSION}")
        raise Exit


@app.callback()
def roundledger(
    ledger: LedgerPath = None,
    version: Annotated[
        bool, Option("--version", callback=print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """An event-sourced ledger for coding-agent benchmarks. Start with `roundledger demo`."""
    if ledger:
        os.environ["ROUNDLEDGER_PATH"] = ledger
