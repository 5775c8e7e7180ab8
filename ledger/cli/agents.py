"""The commands that help agents and judges to report correctly."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ledger.cli.app import app
from ledger.cli.output import say, show_json, write
from ledger.errors import UsageError

AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]


@app.command()
def emit(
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
    from ledger.rounds import emitting

    event_id = emitting.emit(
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


@app.command()
def check_result(
    path: Annotated[Path, Argument(metavar="PATH", help="A lane's or a judge's result.")],
    as_json: AsJson = False,
) -> None:
    """Check a result against its round, and say how to fix each fault.

    Example: roundledger check-result rounds/r1/lane-results/control-1.json
    """
    from ledger.rounds import result_check
    from ledger.rounds.expectations import Expectations

    faults = result_check.check_result(path)
    if path.is_file() and not Expectations(path).has_round:
        say(f"{path} is in no round folder, so its ids, tasks and event_refs were not checked.")
    if as_json:
        show_json({"ok": not faults, "path": str(path), "faults": list(map(asdict, faults))})
    else:
        write("".join(f"{path.name}: {fault}\n" for fault in faults) or f"{path.name}: ok\n")
    raise Exit(1 if faults else 0)


@app.command()
def judge_input(
    round_file: Annotated[Path, Option(metavar="FILE", help="The round's round.json.")],
    lane_results_dir: Annotated[Path, Option(metavar="DIR", help="The lanes' results.")],
    answer_key: Annotated[Path, Option(metavar="FILE", help="The round's answer key.")],
    output: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write here; else the round's operator-only/judge-input.json."),
    ] = None,
    blind: Annotated[
        bool, Option("--blind", help="Hide arms, lanes, self-scores and the tool under test.")
    ] = False,
    seed: Annotated[
        int | None, Option(metavar="N", help="Fixes the blind order; else it is random.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write the packet that a judge works from.

    Example: roundledger judge-input --blind --round-file r1/round.json
    --lane-results-dir r1/lane-results --answer-key r1/operator-only/answer-key.json
    """
    from ingest.readers.protocol_folder import JUDGE_INPUT
    from ledger.rounds import judging

    if seed is not None and not blind:
        raise UsageError("--seed orders a blind packet; add --blind.")
    output = output or round_file.parent / JUDGE_INPUT
    packet = judging.judge_input(
        round_file, lane_results_dir, answer_key, output, blind=blind, seed=seed
    )
    if as_json:
        show_json(packet)
    say(f"Wrote {output}, with {len(packet['adjudication_templates'])} adjudications to fill in.")
