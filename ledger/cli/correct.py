"""Commands that correct the record. Each appends an event, and changes nothing that is stored."""

from __future__ import annotations

from typing import Annotated

from typer import Argument, Option

from ledger import IngestSummary
from ledger.cli.options import AnyRound, Held, Round
from ledger.cli.topic import Topic

topic = Topic("Correct")

Reason = Annotated[str, Option(help="Why. Reports show it.")]
AnyReason = Annotated[str | None, Option(help="Why. The log shows it.")]
Lanes = Annotated[list[str] | None, Option("--lane", help="A lane of the round. Repeatable.")]
Tasks = Annotated[list[str] | None, Option("--task", help="A task. Repeatable.")]
Tags = Annotated[list[str], Argument(metavar="TAG...", help="Any words.")]


def confirm(summary: IngestSummary) -> None:
    if summary.appended:
        print(f"Recorded as commit {summary.commit}, head {summary.head}")
    else:
        print("That is so already. Nothing was recorded.")


@topic.command()
def retract(ledger: Held, round_id: Round, reason: Reason) -> None:
    """Take a round out of every figure. Its events stay.

    Example: roundledger retract sample-03 --reason "wrong folder"
    """
    confirm(ledger.retract(round_id, reason=reason))


@topic.command()
def restore(ledger: Held, round_id: Round, reason: AnyReason = None) -> None:
    """Bring back a retracted round.

    Example: roundledger restore sample-03
    """
    confirm(ledger.restore(round_id, reason=reason))


@topic.command()
def exclude(
    ledger: Held,
    reason: Reason,
    round_id: AnyRound = None,
    lanes: Lanes = None,
    tasks: Tasks = None,
) -> None:
    """Leave out lanes, tasks, or those tasks in those lanes.

    Example: roundledger exclude sample-03 --lane tool-2 --reason "ran out of quota"
    """
    confirm(ledger.exclude(round_id, lane_id=lanes, task_id=tasks, reason=reason))


@topic.command()
def include(
    ledger: Held,
    round_id: AnyRound = None,
    lanes: Lanes = None,
    tasks: Tasks = None,
    reason: AnyReason = None,
) -> None:
    """Undo an exclusion.

    Example: roundledger include sample-03 --lane tool-2
    """
    confirm(ledger.include(round_id, lane_id=lanes, task_id=tasks, reason=reason))


@topic.command()
def rename_arm(
    ledger: Held,
    old: Annotated[str, Argument(metavar="OLD", help="The arm as reports show it now.")],
    new: Annotated[str, Argument(metavar="NEW", help="Its new name, which may be another arm's.")],
    round_id: Annotated[
        str | None,
        Option("--round", help="Only in this round; else an alias for all, later ones too."),
    ] = None,
    lane: Annotated[str | None, Option(help="Move only this lane of the round.")] = None,
    reason: AnyReason = None,
) -> None:
    """Rename an arm in one round, or alias it across rounds.

    Example: roundledger rename-arm without_tool control --reason "one name for all controls"
    """
    confirm(ledger.rename_arm(old, new, round_id=round_id, lane_id=lane, reason=reason))


@topic.command()
def tag(ledger: Held, round_id: Round, tags: Tags, reason: AnyReason = None) -> None:
    """Label a round.

    Example: roundledger tag sample-03 pilot
    """
    confirm(ledger.tag(round_id, *tags, reason=reason))


@topic.command()
def untag(ledger: Held, round_id: Round, tags: Tags, reason: AnyReason = None) -> None:
    """Take labels off a round.

    Example: roundledger untag sample-03 pilot
    """
    confirm(ledger.untag(round_id, *tags, reason=reason))


@topic.command()
def synonym(
    ledger: Held,
    event_type: Annotated[str, Argument(metavar="TYPE", help="An event type as agents write it.")],
    activity: Annotated[
        str, Argument(metavar="ACTIVITY", help="What it stands for, such as test_run.")
    ],
    reason: AnyReason = None,
) -> None:
    """Say which activity an event type stands for, in every round.

    Example: roundledger synonym probe_ran test_run
    """
    confirm(ledger.synonym(event_type, activity, reason=reason))


@topic.command()
def forget_search(
    ledger: Held,
    name: Annotated[str, Argument(metavar="NAME", help="As given to `search --save`.")],
    reason: AnyReason = None,
) -> None:
    """Stop counting a saved search as a behaviour.

    Example: roundledger forget-search skipped_tests
    """
    confirm(ledger.forget_search(name, reason=reason))
