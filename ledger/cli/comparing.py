"""Commands that compare arms. `ask` declares the options that they share."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Exit, Option

from ledger import Ledger
from ledger.cli.app import AsOf, Engine, Format, LedgerPath, Remote, app
from ledger.cli.output import say, show_page, show_table
from ledger.reports.page import Page, Table

if TYPE_CHECKING:
    from ledger.stats.comparison import Comparison

Many = list[str] | None
Layout = Callable[["Comparison", list[dict[str, Any]]], Page]


def ask(
    baseline: Annotated[
        str | None,
        Option(metavar="ARM", help="The arm to compare against; else the declared control."),
    ] = None,
    arms: Annotated[Many, Option("--arm", help="An arm to compare; else all. Repeatable.")] = None,
    metrics: Annotated[
        Many, Option("--metric", help="A metric, or all; else the primary one. Repeatable.")
    ] = None,
    scorer: Annotated[
        Literal["self", "judge", "check"] | None,
        Option(help="Whose scores; else the strongest there is."),
    ] = None,
    primary: Annotated[
        str | None,
        Option(
            metavar="METRIC", help="The metric named before the data; else the rounds', else score."
        ),
    ] = None,
    primary_arm: Annotated[
        str | None, Option(metavar="ARM", help="The arm named before the data.")
    ] = None,
    fixed_rounds: Annotated[
        bool, Option("--fixed-rounds", help="The number of rounds was fixed before any was run.")
    ] = False,
    rounds: Annotated[
        Many, Option("--rounds", "--round", metavar="GLOB", help="Only these rounds.")
    ] = None,
    tags: Annotated[
        Many, Option("--tag", metavar="GLOB", help="Only rounds with this tag.")
    ] = None,
    repos: Annotated[
        Many, Option("--repo", metavar="GLOB", help="Only tasks on this repository.")
    ] = None,
    tasks: Annotated[Many, Option("--task", metavar="GLOB", help="Only this task.")] = None,
    modes: Annotated[
        Many, Option("--mode", metavar="GLOB", help="Only tasks of this mode.")
    ] = None,
    models: Annotated[
        Many, Option("--model", metavar="GLOB", help="Only lanes of this model.")
    ] = None,
    real_builds: Annotated[
        Literal["include", "exclude", "only"] | None,
        Option(help="Tasks marked as real builds; else they are kept apart from the rest."),
    ] = None,
    errors: Annotated[
        Literal["exclude", "fail"],
        Option(help="What becomes of attempts where the check or the infrastructure broke."),
    ] = "exclude",
    as_of: AsOf = None,
    engine: Engine = "duckdb",
    remote: Remote = None,
    ledger: LedgerPath = None,
) -> "Comparison":
    options = {name: value for name, value in locals().items() if value is not None}
    for name in ("ledger", "engine", "remote"):
        options.pop(name, None)
    return Ledger(ledger, engine=engine, remote=remote)._comparison(**options)


def comparing(command: Callable[..., None]) -> None:
    """Make a command of a function whose first argument is the answer to `ask`."""
    shared = list(signature(ask).parameters.values())
    own = list(signature(command).parameters.values())[1:]

    def run(**values: Any) -> None:
        command(ask(**{each.name: values.pop(each.name) for each in shared}), **values)

    options = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in [*shared, *own]]
    vars(run)["__signature__"] = Signature(options)
    run.__annotations__ = {each.name: each.annotation for each in options}
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    app.command()(run)


def show(comparison: "Comparison", rows: list[dict[str, Any]], layout: Layout, form: str) -> None:
    from ledger.stats.caveats import warnings

    if form in ("json", "csv"):
        for warning in warnings(comparison):
            say(warning)
        show_table(Table.of(rows), form)
    else:
        show_page(layout(comparison, rows), form)


@comparing
def compare(
    comparison: "Comparison",
    fail_on_regression: Annotated[
        bool, Option("--fail-on-regression", help="Exit 1 if a headline verdict is worse.")
    ] = False,
    form: Format = "table",
) -> None:
    """Say whether an arm is better than a baseline, and how sure that is.

    Example: roundledger compare --baseline without_tool --metric score --metric false_starts
    """
    from ledger.reports.comparison_page import comparison_page
    from ledger.stats.results import finding_rows

    rows = finding_rows(comparison)
    show(comparison, rows, comparison_page, form)
    if fail_on_regression and any(r["is_headline"] and r["verdict"] == "worse" for r in rows):
        raise Exit(1)


@comparing
def plan(
    comparison: "Comparison",
    effect: Annotated[
        float, Option(help="The smallest difference that would matter, in the metric's unit.")
    ],
    form: Format = "table",
) -> None:
    """Say how many lanes or rounds it takes to see an effect.

    Example: roundledger plan --baseline without_tool --effect 0.5
    """
    from ledger.reports.comparison_page import plan_page
    from ledger.stats import planning

    show(comparison, planning.plan(comparison, effect), plan_page, form)


@comparing
def claim(
    comparison: "Comparison",
    strict: Annotated[bool, Option("--strict", help="Exit 1 if a claim is blocked.")] = False,
    form: Format = "table",
) -> None:
    """Say whether a public claim is supported, and what still blocks it.

    Example: roundledger claim --baseline without_tool
    """
    from ledger.reports.comparison_page import claim_page
    from ledger.stats.claims import claims

    rows = claims(comparison)
    show(comparison, rows, claim_page, form)
    if strict and not all(row["is_met"] for row in rows):
        raise Exit(1)
