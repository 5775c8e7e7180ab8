"""The commands for hidden-check tasks. Their parameters are named as the fields of `Options`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Exit, Option

from ledger import Ledger, UsageError
from ledger.cli import task_flags as flag
from ledger.cli.app import LedgerPath, app
from ledger.cli.ingesting import announce, describe
from ledger.cli.output import progress, say, show_json, show_table
from ledger.cli.running import INTERRUPTED
from ledger.reports.page import Table

if TYPE_CHECKING:
    from ledger.rounds.tasks.bench import Bench, Outcome
    from ledger.rounds.tasks.options import Options

LABELS = ("model", "effort", "series", "marker", "label", "agent_version", "kind", "network")


@app.command("list")
def list_tasks(
    tasks_dir: flag.TasksDir = "tasks",
    system: flag.System = None,
    tasks: flag.Tasks = None,
    categories: flag.Categories = None,
    difficulties: flag.Difficulties = None,
    real_builds: flag.RealBuilds = "include",
    as_json: flag.AsJson = False,
    ledger: LedgerPath = None,
) -> None:
    """List the hidden-check tasks that fit this system.

    Example: roundledger list --tasks-dir stock --difficulty hard
    """
    from ledger.rounds.tasks.corpus import listing

    rows = listing(options_of(locals()))
    if as_json:
        show_json(rows)
    else:
        titles = {key: key for key in ("id", "category", "difficulty", "name")}
        show_table(Table.of(rows, titles | {"real_build": "real build"}), "table")


@app.command()
def validate(
    solution: Annotated[
        Literal["reference", "starter"], Option(help="What to put to the evaluators.")
    ] = "reference",
    tasks_dir: flag.TasksDir = "tasks",
    results_dir: flag.ResultsDir = Path("results"),
    system: flag.System = None,
    tasks: flag.Tasks = None,
    categories: flag.Categories = None,
    difficulties: flag.Difficulties = None,
    real_builds: flag.RealBuilds = "include",
    round_id: flag.RoundId = None,
    jobs: flag.Jobs = None,
    isolation: flag.Isolation = True,
    keep_workdir: flag.KeepWorkdir = False,
    as_json: flag.AsJson = False,
    ledger: LedgerPath = None,
) -> None:
    """Check that each task's reference passes, or that its starter is rejected.

    Example: roundledger validate --tasks-dir stock --solution starter
    """
    from ledger.rounds.tasks import validating

    hope = "references pass" if solution == "reference" else "starters are rejected"
    perform(validating.validate, locals(), hope)


@app.command()
def run(
    task: Annotated[str, Argument(metavar="TASK", help="A task's id, or its folder's name.")],
    agent_cmd: flag.AgentCmd = None,
    solution: flag.Solution = "agent",
    agent_timeout_seconds: flag.AgentTimeout = 300,
    tasks_dir: flag.TasksDir = "tasks",
    results_dir: flag.ResultsDir = Path("results"),
    system: flag.System = None,
    arm: flag.Arm = None,
    round_id: flag.RoundId = None,
    model: flag.Label = None,
    isolation: flag.Isolation = True,
    keep_workdir: flag.KeepWorkdir = False,
    as_json: flag.AsJson = False,
    ledger: LedgerPath = None,
) -> None:
    """Run an agent on one hidden-check task, and record the result.

    Example: roundledger run my-task --agent-cmd ~/agent.sh --keep-workdir
    """
    from ledger.rounds.tasks import studies

    perform(partial(studies.run, as_study=False), locals() | {"tasks": [task]})


@app.command()
def run_all(
    agent_cmd: flag.AgentCmd = None,
    solution: flag.Solution = "agent",
    agent_timeout_seconds: flag.AgentTimeout = 300,
    trials: Annotated[int, Option(min=1, help="Times to run each task.")] = 1,
    tasks_dir: flag.TasksDir = "tasks",
    results_dir: flag.ResultsDir = Path("results"),
    system: flag.System = None,
    tasks: flag.Tasks = None,
    categories: flag.Categories = None,
    difficulties: flag.Difficulties = None,
    real_builds: flag.RealBuilds = "include",
    arm: flag.Arm = None,
    round_id: flag.RoundId = None,
    model: flag.Label = None,
    effort: flag.Label = None,
    series: flag.Label = None,
    marker: flag.Label = None,
    label: flag.Label = None,
    agent_version: flag.Label = None,
    kind: flag.Kind = None,
    network: flag.Network = "unknown",
    jobs: flag.Jobs = None,
    isolation: flag.Isolation = True,
    keep_workdir: flag.KeepWorkdir = False,
    as_json: flag.AsJson = False,
    ledger: LedgerPath = None,
) -> None:
    """Run an agent on every hidden-check task, and record a study. Run it again to resume.

    Example: roundledger run-all --tasks-dir stock --agent-cmd ~/agent.sh --arm plain --trials 3
    """
    from ledger.rounds.tasks import studies

    perform(partial(studies.run, as_study=True), locals())


def options_of(given: dict[str, Any]) -> Options:
    from ledger.rounds.tasks.options import Options

    if unknown := set(given.get("difficulties") or ()) - {"easy", "medium", "hard"}:
        raise UsageError(f"--difficulty takes easy, medium or hard, not {min(unknown)}.")
    named = {f.name: given[f.name] for f in fields(Options) if given.get(f.name) is not None}
    labels = {name: given.get(name) for name in LABELS}
    return Options(**named, labels=labels, isolate=given.get("isolation", True))


def perform(
    verb: Callable[[Bench], Outcome], given: dict[str, Any], hope: str = "attempts passed"
) -> None:
    from ledger.rounds.tasks.bench import Bench

    target = Ledger(given["ledger"])
    try:
        with progress("attempts") as report:
            outcome = verb(Bench(target, options_of(given), say, report))
    except KeyboardInterrupt:
        say("Interrupted. The same command resumes, and does not redo finished attempts.")
        raise Exit(INTERRUPTED) from None
    if ingested := outcome.ingested:
        announce(target, ingested)
    if given["as_json"]:
        where = {"rounds": ingested.rounds, "head": ingested.head} if ingested else {}
        where["folders"] = list(map(str, outcome.folders))
        show_json({"ok": outcome.ok, **where, "attempts": outcome.rows})
    else:
        show_attempts(outcome.rows, hope)
        say(f"Logs are in {outcome.folders[0].parent}")
        unrecorded = "There is no ledger, so this was not recorded; --ledger creates one."
        say(describe(ingested).replace("\n", " ") if ingested else unrecorded)
    raise Exit(0 if outcome.ok else 1)


def show_attempts(rows: list[dict[str, Any]], hope: str) -> None:
    titles = {"trial": "trial", "task_id": "task", "verdict": "verdict"}
    titles |= {"score": "score", "max_score": "of", "workdir": "kept in"}
    titles = {key: title for key, title in titles.items() if rows[0].get(key) is not None}
    for heading, is_real in ("", False), ("Real builds: ", True):
        if group := [row for row in rows if row["real_build"] == is_real]:
            show_table(Table.of(group, titles), "table")
            valid = [row for row in group if not row["invalid_reason"]]
            invalid = f" Not measured: {len(group) - len(valid)}." * (valid != group)
            print(f"{heading}{sum(row['ok'] for row in valid)} of {len(valid)} {hope}.{invalid}")
