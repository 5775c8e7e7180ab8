"""Commands that help agents and judges to report correctly."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ledger.cli.options import AsJson, NoLedger
from ledger.cli.output import say, show_json, write
from ledger.cli.topic import Topic

topic = Topic("For agents")


@topic.command()
def emit(
    ledger: NoLedger,
    event_type: Annotated[
        str,
        Argument(
            metavar="TYPE",
            help="file_read, shell_command, test_run, patch_write, finding, recovery_step, "
            "handoff, or m1nd_call for a call of the tool under test.",
        ),
    ],
    stream: Annotated[
        Path,
        Option(
            metavar="PATH",
            envvar="ROUNDLEDGER_STREAM",
            show_envvar=False,
            help="The lane's stream; else ROUNDLEDGER_STREAM.",
        ),
    ],
    task: Annotated[str | None, Option(metavar="ID", help="The task in hand.")] = None,
    repo: Annotated[
        str | None, Option(metavar="ID", help="The repository; else the task's.")
    ] = None,
    files: Annotated[
        list[str] | None, Option("--file", metavar="PATH", help="A file involved. Repeatable.")
    ] = None,
    command: Annotated[str | None, Option(metavar="CMD", help="The command that ran.")] = None,
    exit_code: Annotated[int | None, Option(metavar="N", help="Its exit code.")] = None,
    tool: Annotated[
        str | None, Option(metavar="NAME", help="The function of the tool under test.")
    ] = None,
    proof_ref: Annotated[
        str | None, Option(metavar="NAME", help="A name to cite in place of the id.")
    ] = None,
    summary: Annotated[str | None, Option(metavar="TEXT", help="What happened.")] = None,
    notes: Annotated[str | None, Option(metavar="TEXT", help="Anything else.")] = None,
) -> None:
    """Append one event to a lane's stream, and print its id.

    Example: roundledger emit test_run --task seeded_bug_fix --command "pytest -q" --exit-code 0
    """
    event_id = ledger.emit(
        event_type,
        stream,
        task_id=task,
        repo_id=repo,
        files=files or (),
        command=command,
        exit_code=exit_code,
        tool=tool,
        proof_ref=proof_ref,
        summary=summary,
        notes=notes,
    )
    print(event_id)


@topic.command()
def check_result(
    ledger: NoLedger,
    path: Annotated[Path, Argument(metavar="PATH", help="A lane's or a judge's result.")],
    as_json: AsJson = False,
) -> None:
    """Check a result against its round, and say how to fix each fault.

    Example: roundledger check-result rounds/r1/lane-results/control-1.json
    """
    faults = ledger.check_result(path, tell=say)
    if as_json:
        show_json({"ok": not faults, "path": str(path), "faults": list(map(asdict, faults))})
    else:
        write("".join(f"{path.name}: {fault}\n" for fault in faults) or f"{path.name}: ok\n")
    raise Exit(1 if faults else 0)
