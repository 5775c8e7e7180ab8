"""Commands that read a ledger. They skip the Polars frames of their twins, which load slowly."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from ledger import Ledger, UsageError
from ledger.cli.app import AnyRound, AsOf, Engine, Format, LedgerPath, Out, Remote, app
from ledger.cli.output import say, show_json, show_page, show_table, write
from ledger.reports.page import Table, plural

if TYPE_CHECKING:
    from ledger.engine.session import Session


def table_of(session: Session, query: str) -> Table:
    return Table(*session.table(query))


@app.command()
def report(
    round_id: AnyRound = None,
    form: Annotated[
        Literal["table", "json", "markdown", "csv", "html"],
        Option("--format", help="The form of the output. HTML is one offline page, with charts."),
    ] = "table",
    baseline: Annotated[
        str | None,
        Option(metavar="ARM", help="The arm that the HTML page compares with; else the control."),
    ] = None,
    as_of: AsOf = None,
    out: Out = None,
    engine: Engine = "duckdb",
    remote: Remote = None,
    ledger: LedgerPath = None,
) -> None:
    """Print the per-arm report of one round, or of all.

    Example: roundledger report sample-03 --format html --out sample-03.html
    """
    from ledger.reports.overview import overview_query
    from ledger.reports.overview_page import overview_page
    from ledger.reports.protocol import round_report
    from ledger.reports.round_page import round_page

    held = Ledger(ledger, engine=engine, remote=remote)
    if form == "html":
        write(held.report_html(round_id, as_of=as_of, baseline=baseline), out)
        return
    if baseline is not None:
        raise UsageError("--baseline needs --format html. `roundledger compare` prints a verdict.")
    session = held._session(as_of, round_id)
    if form == "csv" or (form == "json" and round_id is None):
        show_table(table_of(session, overview_query(session)), form, out)
    elif round_id is None:
        show_page(overview_page(session), form, out)
    elif form == "json":
        show_json(round_report(session, round_id), out)
    else:
        show_page(round_page(round_report(session, round_id)), form, out)


@app.command()
def sql(
    query: Annotated[str, Argument(metavar="QUERY", help="One query that reads.")],
    form: Annotated[
        Literal["table", "json", "markdown", "csv", "parquet"],
        Option("--format", help="The form of the output. Parquet needs --out."),
    ] = "table",
    as_of: AsOf = None,
    out: Out = None,
    engine: Engine = "duckdb",
    remote: Remote = None,
    ledger: LedgerPath = None,
) -> None:
    """Query the views. A query cannot alter the ledger.

    Example: roundledger sql "select * from arm_scores where scorer = 'judge'"
    """
    from ledger.api.exporting import outside_ledger, replacing
    from ledger.engine.guard import read_only

    if form == "parquet" and out is None:
        raise UsageError("--format parquet needs --out FILE.")
    session = read_only(Ledger(ledger, engine=engine, remote=remote)._session(as_of), query)
    if out:
        outside_ledger(session, out)
    if out and form == "parquet":
        with replacing(out) as draft:
            session.frame(query).write_parquet(draft)
        say(f"Wrote {out}")
    else:
        show_table(table_of(session, query), form, out)


@app.command()
def rounds(form: Format = "table", as_of: AsOf = None, ledger: LedgerPath = None) -> None:
    """List the rounds.

    Example: roundledger rounds
    """
    brief = (
        "round_id as round, cast(created_at as date) as created, arms, lane_count as lanes, "
        "task_count as tasks, tags, "
        "case when is_retracted then 'retracted' when is_synthetic then 'synthetic' end as note"
    )
    columns = "*" if form in ("json", "csv") else brief
    session = Ledger(ledger)._session(as_of)
    show_table(table_of(session, f"select {columns} from rounds order by round_id"), form)


@app.command()
def log(form: Format = "table", ledger: LedgerPath = None) -> None:
    """List the commits, newest first.

    Example: roundledger log
    """
    from ledger.api import history

    commits = history.log(Ledger(ledger)._session())
    if form == "table":
        commits = [commit | {"head": commit["head"][:16]} for commit in commits]
    show_table(Table.of(commits), form)


@app.command()
def export(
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
    ledger: LedgerPath = None,
) -> None:
    """Write a round's files as stored, or the whole ledger as JSONL.

    Example: roundledger export sample-03 --out shared-copy --public
    """
    if round_id and str(out) == "-":
        raise UsageError("A round's files need a folder; give one with --out.")
    written = Ledger(ledger).export(round_id, out=out, public=public, as_of=as_of)
    target = "standard output" if str(out) == "-" else out
    say(f"Exported {plural(len(written), 'file')} to {target}")


@app.command()
def views(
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
    ledger: LedgerPath = None,
) -> None:
    """Write every view for DuckDB's own clients.

    Example: roundledger views --out ledger.duckdb
    """
    Ledger(ledger).export_views(out, as_of=as_of)
    if str(out) != "-":
        say(f"Wrote {out}")


@app.command()
def schema() -> None:
    """Print the JSON Schema of a line of plain JSONL.

    Example: roundledger schema > events.schema.json
    """
    from ingest.events import json_schema

    show_json(json_schema())
