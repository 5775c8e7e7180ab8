"""The application, and the options that its commands share."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option, Typer
from typer.core import TyperGroup

from ledger.engine.choice import EngineName
from ledger.version import VERSION

TOPICS = {
    "Start": "demo ingest report",
    "Analyse": "compare plan claim audit sql lab",
    "Look and take out": "rounds log export views schema",
    "Correct": "retract restore exclude include rename-arm tag untag synonym",
    "Trust and upkeep": "verify reproduce repair rebuild compact copy",
    "Run rounds": "fetch-fixtures init prepare-lane-fixtures run-round judge-input score",
    "For agents": "emit check-result",
    "Hidden-check tasks": "list validate run run-all",
}


class ByTopic(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(self.commands, key=" ".join(TOPICS.values()).split().index)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for topic, names in TOPICS.items():
            commands = [self.commands[name] for name in names.split() if name in self.commands]
            with formatter.section(topic):
                formatter.write_dl([(c.name, (c.help or "").split("\n")[0]) for c in commands])


app = Typer(
    cls=ByTopic,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

LedgerPath = Annotated[
    str | None,
    Option(
        "--ledger",
        metavar="PATH",
        help="A folder or s3://BUCKET/PREFIX; else ROUNDLEDGER_PATH, else data/ledger.",
    ),
]
AsOf = Annotated[
    str | None, Option(metavar="COMMIT", help="Go back to a commit, by its number or its head.")
]
Engine = Annotated[EngineName, Option(help="What runs the views. Spark needs the extra `spark`.")]
Remote = Annotated[
    str | None,
    Option(metavar="sc://HOST:PORT", help="A Spark Connect server; else Spark runs here."),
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
