"""The filters that every report, ranking and comparison takes."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from typer import Option

Many = list[str] | None


def filters(
    arms: Annotated[
        Many, Option("--arm", metavar="GLOB", help="Only this arm, and any baseline. Repeatable.")
    ] = None,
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
    without_tasks: Annotated[
        Many,
        Option("--without-task", metavar="GLOB", help="Not this task. Nothing is recorded."),
    ] = None,
    categories: Annotated[
        Many, Option("--category", metavar="GLOB", help="Only tasks of this category.")
    ] = None,
    difficulties: Annotated[
        Many, Option("--difficulty", metavar="GLOB", help="Only tasks of this difficulty.")
    ] = None,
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
) -> dict[str, Any]:
    return {name: value for name, value in locals().items() if value is not None}


Filters = Annotated[dict[str, Any], filters]
