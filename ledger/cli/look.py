"""Commands that list what a ledger holds, and take it out."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Option

from ledger import UsageError
from ledger.cli.options import AnyRound, AsOf, Format, Held, NoLedger
from ledger.cli.output import say, show, show_json
from ledger.cli.topic import Topic
from ledger.reports.answer import Rows
from ledger.reports.frames import answer
from ledger.reports.page import plural

topic = Topic("Look and take out")


@topic.command()
def rounds(ledger: Held, form: Format = "table", as_of: AsOf = None) -> None:
    """List the rounds.

    Example: roundledger rounds
    """
    show(answer(ledger.rounds, as_of=as_of), form)


@topic.command()
def log(ledger: Held, form: Format = "table") -> None:
    """List the commits, newest first.

    Example: roundledger log
    """
    found = answer(ledger.log)
    if form == "table":
        found = Rows([commit | {"head": commit["head"][:16]} for commit in found.rows])
    show(found, form)


@topic.command()
def export(
    ledger: Held,
    round_id: AnyRound = None,
    out: Annotated[
        Path,
        Option(
            "--out",
            "-o",
            metavar="PATH",
            help="A folder for a round. A .jsonl or .jsonl.gz file, or -, for the whole ledger.",
        ),
    ] = Path("-"),
    public: Annotated[bool, Option("--public", help="Leave out the operator-only files.")] = False,
    as_of: AsOf = None,
) -> None:
    """Write a round's files as stored, or the whole ledger as JSONL.

    Example: roundledger export sample-03 --out shared-copy --public
    """
    if round_id and str(out) == "-":
        raise UsageError("A round's files need a folder; give one with --out.")
    written = answer(ledger.export, round_id, out=out, public=public, as_of=as_of).rows
    target = "standard output" if str(out) == "-" else out
    say(f"Exported {plural(len(written), 'file')} to {target}")


@topic.command()
def views(
    ledger: Held,
    out: Annotated[
        Path,
        Option(
            "--out",
            "-o",
            metavar="FILE",
            help="A .duckdb database, or a .sql script; - prints the script.",
        ),
    ] = Path("-"),
    as_of: AsOf = None,
) -> None:
    """Write every view for DuckDB's own clients.

    Example: roundledger views --out ledger.duckdb
    """
    ledger.export_views(out, as_of=as_of)
    if str(out) != "-":
        say(f"Wrote {out}")


@topic.command()
def schema(ledger: NoLedger) -> None:
    """Print the JSON Schema of a line of plain JSONL.

    Example: roundledger schema > events.schema.json
    """
    show_json(ledger.schema())
