"""Commands that correct the record. Each appends an event, and changes nothing that is stored."""

from __future__ import annotations

from typing import Annotated

from typer import Argument, Option

from ledger import IngestSummary, Ledger
from ledger.cli.app import AnyRound, LedgerPath, Round, app

Reason = Annotated[str, Option(help="Why. Reports show it.")]
AnyReason = Annotated[str | None, Option(help="Why. The log shows it.")]
Lane = Annotated[str | None, Option(help="A lane of the round.")]
Task = Annotated[str | None, Option(help="A task.")]
Tags = Annotated[list[str], Argument(metavar="TAG...", help="Any words.")]


def confirm(summary: IngestSummary) -> None:
    if summary.appended:
        print(f"Recorded as commit {summary.commit}, head {summary.head}")
    else:
        print("That is so already. Nothing was recorded.")


@app.command()
def retract(round_id: Round, reason: Reason, ledger: LedgerPath = None) -> None:
    """Take a round out of every figure. Its events stay.

    Example: roundledger retract sample-03 --reason "wrong folder"
    """
    confirm(Ledger(ledger).retract(round_id, reason=reason))


@app.command()
def restore(round_id: Round, reason: AnyReason = None, ledger: LedgerPath = None) -> None:
    """Bring back a retracted round.

    Example: roundledger restore sample-03
    """
    confirm(Ledger(ledger).restore(round_id, reason=reason))


@app.command()
def exclude(
    reason: Reason,
    round_id: AnyRound = None,
    lane: Lane = None,
    task: Task = None,
    ledger: LedgerPath = None,
) -> None:
    """Leave out a lane, a task, or one lane's task.

    Example: roundledger exclude sample-03 --lane tool-2 --reason "ran out of quota"
    """
    confirm(Ledger(ledger).exclude(round_id, lane_id=lane, task_id=task, reason=reason))


@app.command()
def include(
    round_id: AnyRound = None,
    lane: Lane = None,
    task: Task = None,
    reason: AnyReason = None,
    ledger: LedgerPath = None,
) -> None:
    """Undo an exclusion.

    Example: roundledger include sample-03 --lane tool-2
    """
    confirm(Ledger(ledger).include(round_id, lane_id=lane, task_id=task, reason=reason))


@app.command()
def rename_arm(
    old: Annotated[str, Argument(metavar="OLD", help="The arm as reports show it now.")],
    new: Annotated[str, Argument(metavar="NEW", help="Its new name, which may be another arm's.")],
    round_id: Annotated[
        str | None,
        Option("--round", help="Only in this round; else an alias for all, later ones too."),
    ] = None,
    lane: Annotated[str | None, Option(help="Move only this lane of the round.")] = None,
    reason: AnyReason = None,
    ledger: LedgerPath = None,
) -> None:
    """Rename an arm in one round, or alias it across rounds.

    Example: roundledger rename-arm without_tool control --reason "one name for all controls"
    """
    confirm(Ledger(ledger).rename_arm(old, new, round_id=round_id, lane_id=lane, reason=reason))


@app.command()
def tag(round_id: Round, tags: Tags, reason: AnyReason = None, ledger: LedgerPath = None) -> None:
    """Label a round.

    Example: roundledger tag sample-03 pilot
    """
    confirm(Ledger(ledger).tag(round_id, *tags, reason=reason))


@app.command()
def untag(round_id: Round, tags: Tags, reason: AnyReason = None, ledger: LedgerPath = None) -> None:
    """Take labels off a round.

    Example: roundledger untag sample-03 pilot
    """
    confirm(Ledger(ledger).untag(round_id, *tags, reason=reason))


@app.command()
def synonym(
    event_type: Annotated[str, Argument(metavar="TYPE", help="An event type as agents write it.")],
    activity: Annotated[
        str, Argument(metavar="ACTIVITY", help="What it stands for, such as test_run.")
    ],
    reason: AnyReason = None,
    ledger: LedgerPath = None,
) -> None:
    """Say which activity an event type stands for, in every round.

    Example: roundledger synonym probe_ran test_run
    """
    confirm(Ledger(ledger).synonym(event_type, activity, reason=reason))
